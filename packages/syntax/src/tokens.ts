import { languageAt } from "./language.js";
import type { SyntaxNode } from "./node.js";
import { isString, stringPieces } from "./strings.js";

const CLOSERS = new Set([")", "]", "}", ">"]);

function isLayout(node: SyntaxNode, next: SyntaxNode | undefined): boolean {
  if (node.named) return false;
  if (node.type === ",") return !next || CLOSERS.has(next.type);
  if (node.type === ";" || node.type === "(" || node.type === ")") return !languageAt(node).layout.matters(node);
  return node.type.trim() === "";
}

/** Code as a list of tokens that keeps its structure, and none of its layout, comments or style of quotes. */
export const signatureOf = (node: SyntaxNode): string => tokensOf(node).join(" ");

export function tokensOf(node: SyntaxNode, omitted?: ReadonlySet<SyntaxNode>, tokens: string[] = []): string[] {
  if (omitted?.has(node)) return tokens;
  const { literals, layout } = languageAt(node);
  if (isString(node)) {
    tokens.push(literals.isBytes(node) ? "bytes" : "text");
    for (const piece of stringPieces(node)) {
      if (typeof piece === "string") tokens.push(JSON.stringify(piece));
      else tokensOf(piece, omitted, tokens);
    }
  } else if (node.children.length === 0) {
    tokens.push(node.text);
  } else {
    const bare = layout.wrappers.includes(node.type);
    if (!bare) tokens.push(`<${layout.synonyms.includes(node.type) ? layout.synonyms[0] : node.type}`);
    node.children.forEach((child, at) => {
      if (!isLayout(child, node.children[at + 1])) tokensOf(child, omitted, tokens);
    });
    if (!bare) tokens.push("/>");
  }
  return tokens;
}
