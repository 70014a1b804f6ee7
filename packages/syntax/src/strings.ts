import type { SyntaxNode } from "./node.js";

const STRINGS = new Set([
  "string",
  "template_string",
  "interpreted_string_literal",
  "raw_string_literal",
  "string_literal",
  "rune_literal",
  "char_literal",
]);
const PLACEHOLDERS = new Set(["interpolation", "template_substitution"]);
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0", "\n": "", b: "\b", f: "\f", v: "\v" };

export const isString = (node: SyntaxNode) => node.named && STRINGS.has(node.type);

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
  const [opening = "", prefix = "", hashes = "", quote = ""] = /^([a-z]*)(#*)("""|'''|["'`])/i.exec(text) ?? [];
  const raw = node.type === "raw_string_literal" || /r/i.test(prefix);
  const piece = (from: number, to: number) => {
    const written = text.slice(from, to).replaceAll("\r\n", "\n");
    return raw ? written : unescaped(written);
  };
  const pieces: (string | SyntaxNode)[] = [];
  let from = opening.length;
  for (const child of node.children.filter(({ type }) => PLACEHOLDERS.has(type))) {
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
