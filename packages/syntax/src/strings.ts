import { languageAt } from "./language.js";
import type { SyntaxNode } from "./node.js";

const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0", "\n": "", b: "\b", f: "\f", v: "\v" };

export const isString = (node: SyntaxNode) => node.kind === "string";

function unescaped(text: string): string {
  return text.replace(/\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi, (whole, ...groups) => {
    const [braced, four, two, other] = groups as (string | undefined)[];
    if (other === undefined) return String.fromCodePoint(Number.parseInt(braced ?? four ?? two ?? "", 16));
    return ESCAPED[other] ?? ("\\'\"`".includes(other) ? other : whole);
  });
}

/** A string's text with its escapes read, and between the pieces of text the expressions that it interpolates. */
export function stringPieces(node: SyntaxNode): (string | SyntaxNode)[] {
  const { text } = node;
  const [opening = "", hashes = "", quote = ""] = /^[a-z]*(#*)("""|'''|["'`])/i.exec(text) ?? [];
  const raw = languageAt(node).literals.isRaw(node);
  const piece = (from: number, to: number) => {
    const written = text.slice(from, to).replaceAll("\r\n", "\n");
    return raw ? written : unescaped(written);
  };
  const pieces: (string | SyntaxNode)[] = [];
  let from = opening.length;
  for (const child of node.children.filter(({ kind }) => kind === "placeholder")) {
    pieces.push(piece(from, child.start - node.start), child);
    from = child.end - node.start;
  }
  return [...pieces, piece(from, text.length - quote.length - hashes.length)];
}

/** The value of a string that interpolates nothing. */
export function stringValue(node: SyntaxNode | undefined): string | undefined {
  const [first, ...others] = node && isString(node) ? stringPieces(node) : [];
  return typeof first === "string" && others.length === 0 ? first : undefined;
}
