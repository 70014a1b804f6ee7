import type { SyntaxNode } from "./node.js";
import { isString, stringPieces, stringValue } from "./strings.js";

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function piecesOf(node: SyntaxNode): (string | SyntaxNode)[] {
  if (isString(node)) return stringPieces(node);
  const joins = node.kind === "binary" && node.child("operator")?.type === "+";
  return joins ? node.parts.flatMap(piecesOf) : [node];
}

/**
 * A title as written and, where the runner will report something else, a pattern for that.
 * `placeholders` matches what the runner fills in, and `reported` rewrites text as the runner does.
 */
export function titleOf(
  node: SyntaxNode,
  { placeholders, reported = (text) => text }: { placeholders?: RegExp; reported?(text: string): string } = {},
): { name: string; titlePattern?: RegExp } {
  const pieces = piecesOf(node);
  const texts = pieces.filter((piece) => typeof piece === "string");
  const computed = texts.length < pieces.length;
  const name = computed ? node.text : reported(stringValue(node) ?? texts.join(""));
  if (!computed && !placeholders?.test(name)) return { name };
  const source = pieces
    .map((piece) => {
      if (typeof piece !== "string") return ".*";
      return (placeholders ? piece.split(placeholders) : [piece]).map((text) => literally(reported(text))).join(".*");
    })
    .join("");
  return { name, titlePattern: new RegExp(`^${source.replace(/(?<!\\)(\.\*)+/g, ".*")}$`, "s") };
}
