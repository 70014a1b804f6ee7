// What code does, as far as its text shows.
import { languageAt } from "./language.js";
import { literalOf } from "./literals.js";
import type { SyntaxNode } from "./node.js";
import { bare, coreOf, sidesOf, valuesOf } from "./shapes.js";

/** Such as `log.warn(`, `self._logger.info(` and `console.error(`. */
const LOGGER_CALL = /^(\w+\.)*_?(log|logger|logging|console)\.\w+\(/i;

/** Such as `err`, `last_error` and `lastErr`, and not `preferred`. */
const ERROR_NAME = /(^|_)err|Err|ERR|err$/;

/** Whether an expression is made of literals alone, so that it is the same whatever the input. */
export function isConstant(written: SyntaxNode): boolean {
  const node = bare(written);
  const { constants, wrappedBy } = languageAt(node).literals;
  if (literalOf(node) !== undefined || constants.includes(node.text)) return true;
  if (node.kind === "collection" || node.kind === "unary") return node.parts.every(isConstant);
  if (node.kind === "pair" || node.kind === "labelled")
    return node.parts.slice(1).every((part) => part.kind === "type" || isConstant(part));
  return node.kind === "call" && wrappedBy(node)?.every(isConstant) === true;
}

export const isLogging = (node: SyntaxNode) =>
  LOGGER_CALL.test(node.text) || languageAt(node).errors.prints.test(node.text);

/** Whether statements let the caller go on as if nothing had failed. `error` is the name of what was caught. */
export function carriesOn(statements: SyntaxNode[], error = ""): boolean {
  const isPlain = (node: SyntaxNode) =>
    isConstant(node) || (node.kind === "identifier" && node.text !== error && !ERROR_NAME.test(node.text));
  return statements.map(coreOf).every((node) => {
    if (node.kind === "noop" || node.kind === "jump" || isLogging(node)) return true;
    const values =
      node.kind === "return" ? node.parts : node.kind === "assignment" ? [sidesOf(node).value ?? node] : [node];
    return values.flatMap(valuesOf).every(isPlain) && !languageAt(node).errors.fails(node);
  });
}
