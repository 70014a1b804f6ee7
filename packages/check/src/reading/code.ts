import { nameOf, namesIn, ownerOf, type SourceFile, type SyntaxNode, signatureOf } from "@counterfoil/syntax/internal";
import type { ChangedFile } from "./change.js";

export { coreOf, isConstant, namesIn } from "@counterfoil/syntax/internal";

/** A function's name with that of its class or receiver. */
export const fullNameOf = (func: SyntaxNode) => [ownerOf(func), nameOf(func)].filter(Boolean).join(".");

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

/** `tryParseURL` and `_try_parse_url` both give `try parse url`. */
export const wordsOf = (name = "") => (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).join(" ").toLowerCase();
