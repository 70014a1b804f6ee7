import type { Criterion } from "./model.js";
import type { Line, OutlineSection } from "./outline.js";

export interface ProseCriteria {
  identified: Criterion[];
  /** The lines of list items that have no id. */
  unidentified: number[];
  /** Every line that opens with an id, be it an item, a paragraph, a heading or a table's row. */
  labels: Omit<Criterion, "text">[];
  /** Lines that carry an item's sentence on without being indented. */
  cutOff: number[];
}

interface ListItem {
  /** `-`, `*`, `+`, or `1` for any number. */
  marker: string;
  indent: number;
  line: number;
  parts: string[];
  cutOff?: number;
}

const LIST_ITEM = /^[ \t]*([-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?(?=\S)/;
const BLOCK_MARKS = /^[\s>#|]*/;
const HIDDEN = "<!---->";
const THEMATIC_BREAK = /^[-* \t]+$/;
const LEADING_ID = /^(\*\*`|\*\*|__|[*_`[])?([A-Z][A-Z0-9]*(?:-[A-Z0-9]+){1,100})(?![A-Za-z0-9-]|\.\d)/;
const CLOSERS: Record<string, string> = { "[": "]", "**`": "`" };
const AFTER_ID = /^\s*(\((?:[^()]|\([^()]*\)){0,2000}\))?\s*([:—–]|[.-](?=\s))?/;

/** Reads the list items of a section as criteria. */
export function readProseCriteria(section: OutlineSection): ProseCriteria {
  const lines = visibleLines(section);
  const read = listItems(lines).map((item) => ({ ...item, named: splitId(item.parts.join("\n")) }));
  // With no colon or dash after it, an id may only be mentioned, as in "AC-1 matters most" beside the real list.
  const hasBlock = section.fences.some(({ name }) => name === "productspec-acceptance-criteria");
  const labelledStyles = new Set(read.filter(({ named }) => named?.separated).map(({ marker }) => marker));
  const isMention = ({ marker }: ListItem) => hasBlock || (labelledStyles.size > 0 && !labelledStyles.has(marker));
  const items = read.map((item) => (item.named?.separated || !isMention(item) ? item : { ...item, named: undefined }));
  const identified = items.flatMap(({ named, line }) => (named ? [{ id: named.id, text: named.text, line }] : []));
  // Beside a list of criteria, a list of another style with no id in it is commentary.
  const styles = new Set(["-", ...items.filter(({ named }) => named).map(({ marker }) => marker)]);
  const depths = new Set(items.filter(({ named }) => named).map(({ indent }) => indent));
  const isCriterion = ({ marker, indent }: ListItem) =>
    identified.length === 0 || (styles.has(marker) && (indent < 2 || depths.has(indent)));
  return {
    identified,
    unidentified: items.filter((item) => !item.named && isCriterion(item)).map(({ line }) => line),
    labels: lines.flatMap(labelOf),
    cutOff: items.flatMap(({ named, cutOff }) => (named && cutOff ? cutOff : [])),
  };
}

/** Without blank lines and HTML comments. Of a code fence only the first line stays, with no text. */
function visibleLines({ body, fences }: OutlineSection): Line[] {
  const fenceEnds = new Map(fences.map(({ line, endLine }) => [line, endLine]));
  const commentEnds = body
    .filter(({ text }) => text.includes("-->"))
    .map(({ number }) => number)
    .reverse();
  const lines: Line[] = [];
  let hiddenUntil = 0;
  for (const { text, number } of body) {
    while ((commentEnds.at(-1) ?? number) < number) commentEnds.pop();
    if (number <= hiddenUntil || text.trim() === "") continue;
    const isComment = /^ ?<!--/.test(text);
    hiddenUntil = (isComment ? commentEnds.at(-1) : fenceEnds.get(number)) ?? 0;
    lines.push({ number, text: hiddenUntil > 0 ? text.replace(/\S.*/s, HIDDEN) : text });
  }
  return lines;
}

function labelOf({ text, number }: Line): ProseCriteria["labels"] {
  const content = text.replace(BLOCK_MARKS, "").replace(LIST_ITEM, "");
  const named = splitId(content);
  return named && (named.separated || /^\s*[#|]/.test(text)) ? [{ id: named.id, line: number }] : [];
}

function listItems(lines: Line[]): ListItem[] {
  const items: ListItem[] = [];
  let open: ListItem | undefined;
  let previous = 0;
  for (const { text, number } of lines) {
    const indent = text.replaceAll("\t", "    ").search(/\S/);
    const isAdjacent = number === previous + 1;
    previous = number;
    if (open && indent >= open.indent + 2) {
      if (!headsGroup(open, text)) {
        if (text.trim() !== HIDDEN) open.parts.push(text.trim());
        continue;
      }
      items.pop();
    }
    if (open && isAdjacent && /^\s?\p{L}/u.test(text) && !/[.!?]$/.test(open.parts.at(-1) ?? "")) open.cutOff = number;
    const [lead, marker = ""] = (THEMATIC_BREAK.test(text) ? null : LIST_ITEM.exec(text)) ?? [];
    open = lead
      ? { marker: marker.replace(/\d.*/, "1"), indent, line: number, parts: [text.slice(lead.length).trim()] }
      : undefined;
    if (open) items.push(open);
  }
  return items;
}

/** An item with no id, such as "- Checkout", whose first nested item has one. */
function headsGroup({ parts }: ListItem, nested: string): boolean {
  if (parts.length > 1 || !LIST_ITEM.test(nested) || splitId(parts[0] ?? "")) return false;
  return splitId(nested.replace(LIST_ITEM, ""))?.separated === true;
}

/** Takes `**ID:** text` and `ID: text`, and their kin: other emphasis, a dash for the colon, a remark in parentheses. */
function splitId(item: string): { id: string; text: string; separated: boolean } | undefined {
  const [lead, emphasis, id] = LEADING_ID.exec(item) ?? [];
  if (lead === undefined || id === undefined) return undefined;
  let rest = item.slice(lead.length);
  if (emphasis) rest = rest.replace(CLOSERS[emphasis] ?? emphasis, "");
  if (emphasis === "**`") rest = rest.replace("**", "");
  const [tail = "", remark, separator] = AFTER_ID.exec(rest) ?? [];
  // "UTF-8 names are kept" opens with a word, not an id.
  if (!separator && !emphasis && !/(^|-)AC-/.test(id)) return undefined;
  const text = rest.slice(tail.length).trim();
  return { id, text: remark && text ? `${remark} ${text}` : text, separated: separator !== undefined };
}
