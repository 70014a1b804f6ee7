import { oneLine } from "@counterfoil/core/internal";
import type { Parsed, SyntaxNode } from "../node.js";
import { itemsOf, marksTestOnly } from "./attributes.js";

interface Span {
  start: number;
  end: number;
}

/** The file, or a `mod` or `impl` in it that is not itself only for tests. */
interface Container {
  /** The headers that lead to it, such as `mod outer`. */
  headers: string[];
  /** Where a further item would go. */
  end: number;
  testItems: Span[];
}

/** A doc comment must leave with its item, or it would document the next one, or nothing. */
function startWithComments(start: number, text: string, comments: SyntaxNode[]): number {
  let from = start;
  for (const comment of comments.filter(({ end }) => end <= start).toReversed()) {
    const ownLine = text.slice(text.lastIndexOf("\n", comment.start) + 1, comment.start).trim() === "";
    if (!ownLine || text.slice(comment.end, from).trim() !== "" || /^\/[/*]!/.test(comment.text)) break;
    from = comment.start;
  }
  return from;
}

function containersOf({ root, comments }: Parsed, text: string): Container[] {
  const visit = (list: SyntaxNode, headers: string[]): Container[] => {
    const [start, end] = list === root ? [0, text.length] : [list.start + 1, list.end - 1];
    if (list.parts.some((node) => node.type === "inner_attribute_item" && marksTestOnly(node))) {
      return [{ headers, end, testItems: [{ start, end }] }];
    }
    const own: Container = { headers, end, testItems: [] };
    const inner = itemsOf(list).flatMap(({ node, attributes }) => {
      const body = node.child("body");
      if (attributes.some(marksTestOnly)) {
        own.testItems.push({ start: startWithComments((attributes[0] ?? node).start, text, comments), end: node.end });
      } else if (body?.type === "declaration_list") {
        const header =
          node.type === "mod_item" ? `mod ${node.child("name")?.text}` : text.slice(node.start, body.start);
        return visit(body, [...headers, oneLine(header)]);
      }
      return [];
    });
    return [own, ...inner];
  };
  return visit(root, []);
}

export const testOnly = (file: Parsed, text: string) => containersOf(file, text).flatMap(({ testItems }) => testItems);

function read(file: Parsed, text: string) {
  const containers = containersOf(file, text);
  const spans = containers.flatMap(({ testItems }) => testItems);
  const isCode = (node: SyntaxNode) => !spans.some(({ start, end }) => start <= node.start && node.start < end);
  const isToken = ({ children, type }: SyntaxNode) => children.length === 0 || type.endsWith("_literal");
  const tokens = [
    ...file.root
      .walk((node) => !isToken(node))
      .slice(1)
      .filter(isToken),
    ...file.comments,
  ];
  const items = new Map<string, string[]>();
  for (const { headers, testItems } of containers.filter(({ testItems }) => testItems.length > 0)) {
    const key = JSON.stringify(headers);
    items.set(key, [...(items.get(key) ?? []), ...testItems.map(({ start, end }) => text.slice(start, end))]);
  }
  return { containers, items, rest: JSON.stringify(tokens.filter(isCode).map((token) => token.text)) };
}

export function graft(code: Parsed, testsFrom: Parsed, texts: { code: string; testsFrom: string }): string {
  const [host, donor] = [read(code, texts.code), read(testsFrom, texts.testsFrom)];
  if (JSON.stringify([...host.items]) === JSON.stringify([...donor.items])) return texts.code;
  if (host.rest === donor.rest) return texts.testsFrom;

  // Items take the places of the old ones where they can, since a macro must come before its use.
  const edits: (Span & { text: string })[] = [];
  for (const { headers, end, testItems } of host.containers) {
    const key = JSON.stringify(headers);
    const items = donor.items.get(key) ?? [];
    donor.items.delete(key);
    const leading = testItems.slice(0, Math.max(0, Math.min(items.length, testItems.length) - 1));
    for (const span of testItems) {
      const last = span === testItems.at(-1);
      const text = leading.includes(span) ? items.shift() : last ? items.splice(0).join("\n\n") : "";
      edits.push({ ...span, text: text ?? "" });
    }
    if (items.length > 0) edits.push({ start: end, end, text: `\n${items.join("\n\n")}\n` });
  }
  let grafted = texts.code;
  for (const { start, end, text } of edits.sort((a, b) => b.start - a.start)) {
    grafted = grafted.slice(0, start) + text + grafted.slice(end);
  }
  for (const [key, items] of donor.items) {
    const headers: string[] = JSON.parse(key);
    grafted += `\n${headers.reduceRight((inside, header) => `${header} {\n${inside}\n}`, items.join("\n\n"))}\n`;
  }
  return grafted;
}
