import {
  argumentsOf,
  bare,
  literalOf,
  nameOf,
  namesIn,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax";
import type { ChangedFile } from "./change.js";

export { namesIn };

const WRAPS_VALUE =
  /^(Ok|Some|Err|[A-Z]\w*|new|from|default|to_string|to_owned|into|join|resolve|list|dict|set|tuple|str|make)$/;

/** Whether an expression is made of literals alone, so that it is the same whatever the input. */
export function isConstant(written: SyntaxNode): boolean {
  const node = bare(written);
  if (literalOf(node) !== undefined || /^(None|NaN)$/.test(node.text)) return true;
  if (node.kind === "collection" || node.kind === "unary") return node.parts.every(isConstant);
  if (node.kind === "pair" || node.type === "keyword_argument") return node.parts.slice(1).every(isConstant);
  if (node.type === "composite_literal" || node.type === "struct_expression")
    return node.parts.slice(1).every(isConstant);
  if (node.kind !== "call" || !WRAPS_VALUE.test(nameOf(node) ?? "")) return false;
  const callee = node.child("function");
  const receiver =
    callee?.type === "field_expression" || nameOf(node) === "join" ? (callee?.parts.slice(0, 1) ?? []) : [];
  const isLibrary = callee?.type === "selector_expression" || (callee?.kind !== "member" && nameOf(node) === "join");
  return !isLibrary && [...receiver, ...argumentsOf(node)].every(isConstant);
}

/** A statement without the wrapper that makes an expression one. */
export const coreOf = (statement: SyntaxNode) => (statement.kind === "statement" && statement.parts[0]) || statement;

/** A function's name with that of its class or receiver. */
export function fullNameOf(func: SyntaxNode): string {
  const owner = func.enclosing("class");
  const receiver = func.child("receiver")?.all("identifier").at(-1)?.text;
  return [receiver ?? (owner && nameOf(owner)), nameOf(func)].filter(Boolean).join(".");
}

/** The named functions of the product, without the tests that a source file may hold. */
export const functionsOf = (source: SourceFile | undefined): SyntaxNode[] =>
  source?.root.all("function").filter((func) => nameOf(func) !== undefined && !source.isTestOnly(func)) ?? [];

const earlierFunctions = new WeakMap<ChangedFile, Map<string, SyntaxNode[]>>();

/** A function as it was before the change. */
export function formerly(func: SyntaxNode | undefined, file: ChangedFile): SyntaxNode | undefined {
  let byName = earlierFunctions.get(file);
  if (!byName) {
    byName = new Map();
    for (const old of functionsOf(file.old)) byName.set(fullNameOf(old), [...(byName.get(fullNameOf(old)) ?? []), old]);
    earlierFunctions.set(file, byName);
  }
  const namesakes = (func && byName.get(fullNameOf(func))) ?? [];
  return namesakes.length > 1 ? namesakes.find((old) => func && signatureOf(old) === signatureOf(func)) : namesakes[0];
}

export const commentsIn = (source: SourceFile, node: SyntaxNode) =>
  source.comments.filter(({ line }) => node.line <= line && line <= node.endLine).map(({ text }) => text);

/** Whether a test that the change adds or edits names this function. */
export function gainsTest(files: readonly ChangedFile[], name: string | undefined): boolean {
  return files.some(({ old, now }) => {
    const known = new Set(old?.tests.map(({ fingerprint }) => fingerprint));
    return now?.tests.some(({ fingerprint, nodes }) => !known.has(fingerprint) && namesIn(...nodes).has(name ?? ""));
  });
}

export const isLogging = ({ text }: SyntaxNode) =>
  /^(print|e?println!|(\w+\.)*_?(log|logger|logging|console)\.\w+|fmt\.Print\w*)\(/i.test(text);
