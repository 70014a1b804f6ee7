// What is searched of a test.
import type { SyntaxNode } from "@counterfoil/syntax";
import type { WrittenTest } from "../tests.js";

/** How much a word counts in each part. A title says what its writer meant to show. */
export const FIELD_WEIGHTS = { title: 3, groups: 1.5, path: 1, comments: 1, strings: 1, code: 0.7, reach: 0.7 };

/** Above a file's first test, comments further up than this are about its imports or helpers. */
const LINES_ABOVE = 10;

const joined = (nodes: readonly { text: string }[]) => nodes.map(({ text }) => text).join("\n");
const isWord = (node: SyntaxNode) => node.named && node.children.length === 0 && !node.enclosing("string");

export function fieldsOf(
  { source, definition }: WrittenTest,
  reach: string,
): Record<keyof typeof FIELD_WEIGHTS, string> {
  const { names, nodes, line, endLine } = definition;
  const above = source.tests.findLast((other) => other.endLine < line)?.endLine ?? line - LINES_ABOVE;
  return {
    title: names.at(-1) ?? "",
    groups: names.slice(0, -1).join("\n"),
    path: source.path,
    comments: joined(source.comments.filter((comment) => above < comment.line && comment.line <= endLine)),
    strings: joined(nodes.flatMap((node) => node.all("string"))),
    code: joined(nodes.flatMap((node) => node.walk(() => true).filter(isWord))),
    reach,
  };
}
