import type { Criterion } from "./model.js";
import type { OutlineSection } from "./outline.js";

export interface ProseCriteria {
  identified: Criterion[];
  /** The lines of list items that have no id. */
  unidentified: number[];
}

interface ListItem {
  /** `-`, `*`, `+`, or `1` for any number. */
  marker: string;
  indent: number;
  line: number;
  parts: string[];
}

const LIST_ITEM = /^[ \t]*([-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?(?=\S)/;
const THEMATIC_BREAK = /^[-* \t]+$/;
const LEADING_ID = /^(\*\*`|\*\*|__|[*_`[])?([A-Z][A-Z0-9]*(?:-[A-Z0-9]+){1,100})(?![A-Za-z0-9-]|\.\d)/;
const CLOSERS: Record<string, string> = { "[": "]", "**`": "`" };
const AFTER_ID = /^\s*(\((?:[^()]|\([^()]*\)){0,2000}\))?\s*([:—–]|[.-](?=\s))?/;

/** Reads the list items of a section as criteria. */
export function readProseCriteria(section: OutlineSection): ProseCriteria {
  const read = listItems(section).map((item) => ({ ...item, named: splitId(item.parts.join("\n")) }));
  // With no colon or dash after it, an id may only be mentioned, as in "AC-1 matters most" beside the real list.
  const hasBlock = section.fences.some(({ name }) => name === "productspec-acceptance-criteria");
  const labelledStyles = new Set(read.filter(({ named }) => named?.separated).map(({ marker }) => marker));
  const isMention = ({ marker }: ListItem) => hasBlock || (labelledStyles.size > 0 && !labelledStyles.has(marker));
  const items = read.map((item) => (item.named?.separated || !isMention(item) ? item : { ...item, named: undefined }));
  const identified = items.flatMap(({ named, line }) => (named ? [{ id: named.id, text: named.text, line }] : []));
  // Beside a list of criteria, a list of another style with no id in it is commentary.
  const styles = new Set(["-", ...items.filter(({ named }) => named).map(({ marker }) => marker)]);
  const isCriterion = ({ marker, indent }: ListItem) => identified.length === 0 || (styles.has(marker) && indent < 2);
  return { identified, unidentified: items.filter((item) => !item.named && isCriterion(item)).map(({ line }) => line) };
}

function listItems({ body, fences }: OutlineSection): ListItem[] {
  const items: ListItem[] = [];
  const fenceEnds = new Map(fences.map(({ line, endLine }) => [line, endLine]));
  let open: ListItem | undefined;
  let fencedUntil = 0;
  for (const { text, number } of body) {
    if (number <= fencedUntil || text.trim() === "") continue;
    const indent = text.replaceAll("\t", "    ").search(/\S/);
    fencedUntil = fenceEnds.get(number) ?? 0;
    if (open && indent >= open.indent + 2) {
      if (fencedUntil === 0) open.parts.push(text.trim());
      continue;
    }
    const [lead, marker = ""] = (THEMATIC_BREAK.test(text) ? null : LIST_ITEM.exec(text)) ?? [];
    open = lead
      ? { marker: marker.replace(/\d.*/, "1"), indent, line: number, parts: [text.slice(lead.length).trim()] }
      : undefined;
    if (open) items.push(open);
  }
  return items;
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
