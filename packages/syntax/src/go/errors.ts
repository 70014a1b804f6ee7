import { carriesOn } from "../idioms.js";
import type { ErrorSink, Errors } from "../language.js";
import type { SyntaxNode } from "../node.js";
import { conditionOf, consequenceOf, functionAround, nameOf, sidesOf, statementsOf } from "../shapes.js";

const IS_ERROR = /^(\w*err\w*|e) != nil$/i;

const endsWithNil = (statements: SyntaxNode[]) => statements.some(({ text }) => /^return\b.*\bnil$/.test(text));

function recovery(node: SyntaxNode): ErrorSink | undefined {
  const [func, branch] = [functionAround(node), node.enclosing("branch")];
  const instead = branch && node.enclosing("function")?.contains(branch) ? consequenceOf(branch) : [];
  const isDropped = branch
    ? carriesOn(instead)
    : node.parent?.kind === "statement" || /^_ =/.test(node.enclosing("assignment")?.text ?? "");
  return func && isDropped ? { node: branch ?? node, guarded: statementsOf(func), instead } : undefined;
}

/** `value, _ := f()` */
function blankAssignment(node: SyntaxNode): ErrorSink | undefined {
  const { value } = sidesOf(node);
  const isBlank = value && /^([\w.]+, )*_ :?=/.test(node.text);
  return isBlank ? { node, guarded: [value], instead: [], common: value.text !== "err" } : undefined;
}

/** `if err != nil { return nil }` */
function errorBranch(node: SyntaxNode): ErrorSink | undefined {
  if (!IS_ERROR.test(conditionOf(node)?.text ?? "") || node.child("alternative")) return undefined;
  const instead = consequenceOf(node);
  const siblings = node.parent?.parts ?? [];
  const origin = node.child("initializer") ?? siblings[siblings.indexOf(node) - 1];
  const mayFail = /\berror\)?$/.test(node.enclosing("function")?.child("result")?.text ?? "");
  if (!origin || !carriesOn(instead)) return undefined;
  // A bare return hands on a named error.
  const claimsSuccess = mayFail && instead.at(-1)?.kind === "return";
  if (claimsSuccess && !endsWithNil(instead)) return undefined;
  return { node, guarded: [origin], instead, claimsSuccess, common: !claimsSuccess && instead.length > 0 };
}

export const errors: Errors = {
  sinkAt(node) {
    if (node.kind === "call") return nameOf(node) === "recover" ? recovery(node) : undefined;
    if (node.kind === "assignment") return blankAssignment(node);
    return node.kind === "branch" ? errorBranch(node) : undefined;
  },
  areValues: true,
  letsOut: (operation) =>
    /\berr\w*\b[^=]*:?=/i.test(operation.enclosing("assignment")?.text ?? "") ||
    operation.parent?.parent?.kind === "return",
  fails: (node) => nameOf(node) === "panic" || (node.kind === "return" && /\b(errors\.New|Errorf)\(/.test(node.text)),
  prints: /^(print|fmt\.Print\w*)\(/,
};
