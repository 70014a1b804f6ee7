import { oneLine } from "@counterfoil/core/internal";
import MarkdownIt, { type Token } from "markdown-it";

/** A heading, a paragraph, a list item or a row of a table. Code blocks and HTML comments are left out. */
export interface Block {
  kind: "heading" | "paragraph" | "item" | "row";
  /** From 1. */
  line: number;
  /** A heading's level, and otherwise 0. */
  level: number;
  /** Its own words without markup. Line breaks stay. */
  text: string;
  /** The bold words that it opens with. */
  bold?: string;
  /** A numbered item's or row's number, as written. */
  number?: number;
  ticked?: boolean;
  /** What an item holds below its first paragraph. */
  inner: Block[];
}

const FRONTMATTER = /^\s*---[ \t]*\n(?=[\w-]+:)[\s\S]*?\n---[ \t]*(?=\n|$)/;
const BOX = /^\[([ xX])\]\s+/;
/** Columns that track the work on a criterion, and are no part of what it says. */
const BOOKKEEPING = /^(status|state|done|priority|owner|tests?|source)$/i;
const LONE_ID = /^(?:[A-Z][A-Z\d]*(?:-[A-Z]+)*-?\d+(?:\.\d+)*[A-Za-z]?|\d+\.\d+[a-z]?)$/;

export function readBlocks(text: string): Block[] {
  const body = text.replace(FRONTMATTER, (frontmatter) => frontmatter.replace(/[^\n]/g, ""));
  const tokens = new MarkdownIt({ html: true }).parse(body, {});
  const top: Block[] = [];
  const openItems: Block[] = [];
  for (const [at, token] of tokens.entries()) {
    const siblings = openItems.at(-1)?.inner ?? top;
    const empty = { line: (token.map?.[0] ?? 0) + 1, level: 0, text: "", inner: [] };
    const words = () => wordsOf(tokens[at + 1]?.children ?? []);
    if (token.type === "list_item_open") {
      const item: Block = { ...empty, kind: "item", ...(token.info && { number: Number(token.info) }) };
      siblings.push(item);
      openItems.push(item);
    } else if (token.type === "list_item_close") openItems.pop();
    else if (token.type === "heading_open")
      siblings.push({ ...empty, kind: "heading", level: Number(token.tag.slice(1)), ...words() });
    else if (token.type === "table_open") siblings.push(...rowsOf(tokens, at));
    else if (token.type !== "paragraph_open") continue;
    else if (tokens[at - 1]?.type === "list_item_open") Object.assign(openItems.at(-1) ?? {}, words());
    else siblings.push({ ...empty, kind: "paragraph", ...words() });
  }
  return top;
}

/** A row reads as a list item would: its id, if a cell holds one, and then its other cells. */
function rowsOf(tokens: Token[], start: number): Block[] {
  const rows: { line: number; cells: string[] }[] = [];
  for (let at = start, token = tokens[at]; token && token.type !== "table_close"; token = tokens[++at]) {
    if (token.type === "tr_open") rows.push({ line: (token.map?.[0] ?? 0) + 1, cells: [] });
    if (token.type === "inline") rows.at(-1)?.cells.push(wordsOf(token.children ?? []).text);
  }
  const headings = rows.shift()?.cells ?? [];
  return rows.map(({ line, cells }) => {
    const said = cells.filter((cell, at) => cell !== "" && !BOOKKEEPING.test(headings[at] ?? ""));
    const number = /^\d+\.?$/.test(said[0] ?? "") ? Number(said.shift()) : undefined;
    const id = LONE_ID.test(said[0] ?? "") ? said.shift() : undefined;
    return {
      kind: "row",
      line,
      level: 0,
      text: `${id ? `${id}: ` : ""}${said.join("; ")}`,
      bold: id,
      number,
      inner: [],
    };
  });
}

function wordsOf(tokens: Token[]): Pick<Block, "text" | "bold" | "ticked"> {
  const plain = (some: Token[]) => some.map(textOf).join("").trim();
  const [whole, opening] = [plain(tokens), tokens.findIndex(({ type }) => type === "strong_open")];
  const box = BOX.exec(whole);
  const opensBold = opening >= 0 && /^(\[[ xX]\])?$/.test(plain(tokens.slice(0, opening)));
  const closing = tokens.findIndex(({ type }) => type === "strong_close");
  return {
    // Bold that ends in a full-width colon is no bold to CommonMark, though every author means it so.
    text: whole.slice(box?.[0].length).replace(/^\*\*(.+?)\*\*/, "$1"),
    bold: opensBold ? plain(tokens.slice(opening, closing)) : /^(?:\[.\]\s+)?\*\*(.+?)\*\*/.exec(whole)?.[1],
    ticked: box ? box[1] !== " " : undefined,
  };
}

function textOf({ type, content }: Token): string {
  if (type === "softbreak" || type === "hardbreak") return "\n";
  if (type === "code_inline") return `\`${content}\``;
  return type === "html_inline" && content.startsWith("<!--") ? "" : content;
}

/** The words of some blocks and of all that they hold, on one line. */
export function wholeText(...blocks: Block[]): string {
  return oneLine(blocks.map(({ text, inner }) => `${text} ${wholeText(...inner)}`).join(" "));
}

/** The entries of a list. A table beside list items only illustrates them, unless its rows have ids. */
export function entriesOf(list: Block[]): Block[] {
  const hasItems = list.some(({ kind }) => kind === "item");
  return list.filter(({ kind, bold }) => kind === "item" || (kind === "row" && (!hasItems || bold !== undefined)));
}

/** What stands under the heading at this index, up to the next heading that is no deeper. */
export function sectionAt(blocks: Block[], at: number): Block[] {
  const level = blocks[at]?.level ?? 0;
  let end = at + 1;
  while (end < blocks.length && (blocks[end]?.kind !== "heading" || (blocks[end]?.level ?? 0) > level)) end++;
  return blocks.slice(at + 1, end);
}

/** Each heading that passes the test, with what stands under it. */
export function sections(blocks: Block[], test: (heading: Block) => boolean): { heading: Block; body: Block[] }[] {
  return blocks.flatMap((heading, at) =>
    heading.kind === "heading" && test(heading) ? { heading, body: sectionAt(blocks, at) } : [],
  );
}
