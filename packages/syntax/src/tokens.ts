import type { SyntaxNode } from "./node.js";
import { isString, stringPieces } from "./strings.js";

/** Nodes that a formatter adds and removes around others. */
const WRAPPERS = new Set([
  "parenthesized_expression",
  "expression_statement",
  "formal_parameters",
  "required_parameter",
  "statement_list",
]);
/** Python writes these with or without brackets. */
const TUPLES = new Set(["tuple", "expression_list", "tuple_pattern", "pattern_list"]);
const CLOSERS = new Set([")", "]", "}", ">"]);

function isLayout(node: SyntaxNode, next: SyntaxNode | undefined): boolean {
  const parent = node.parent?.type ?? "";
  if (node.named) return false;
  if (node.type === ",") return !next || CLOSERS.has(next.type);
  if (node.type === ";") return !/^(for_|array_|token_tree)/.test(parent);
  if (node.type === "(" || node.type === ")") return parent !== "token_tree";
  return node.type.trim() === "";
}

/** Code as a list of tokens that keeps its structure, and none of its layout, comments or style of quotes. */
export const signatureOf = (node: SyntaxNode): string => tokensOf(node).join(" ");

export function tokensOf(node: SyntaxNode, omitted?: ReadonlySet<SyntaxNode>, tokens: string[] = []): string[] {
  if (omitted?.has(node)) return tokens;
  if (isString(node)) {
    tokens.push(/^[a-z]?b/i.test(node.text) ? "bytes" : "text");
    for (const piece of stringPieces(node)) {
      if (typeof piece === "string") tokens.push(JSON.stringify(piece));
      else tokensOf(piece, omitted, tokens);
    }
  } else if (node.children.length === 0) {
    tokens.push(node.text);
  } else {
    const bare = WRAPPERS.has(node.type);
    if (!bare) tokens.push(`<${TUPLES.has(node.type) ? "tuple" : node.type}`);
    node.children.forEach((child, at) => {
      if (!isLayout(child, node.children[at + 1])) tokensOf(child, omitted, tokens);
    });
    if (!bare) tokens.push("/>");
  }
  return tokens;
}
