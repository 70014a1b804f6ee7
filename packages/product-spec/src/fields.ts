// The YAML-like notation of frontmatter and blocks. Values may hold an unquoted ": ", so a YAML parser would refuse them.
import type { Line } from "./outline.js";

export interface Field {
  line: number;
  /** What follows the colon. */
  inline: string;
  /** The lines indented beneath the key. */
  nested: Line[];
}

export class Fields {
  readonly line: number;
  readonly entries = new Map<string, Field>();

  constructor(line: number) {
    this.line = line;
  }

  has(key: string): boolean {
    return this.text(key) !== "";
  }

  lineOf(key: string): number {
    return this.entries.get(key)?.line ?? this.line;
  }

  /** The value unquoted, with wrapped lines joined; empty if the key is absent. */
  text(key: string): string {
    const { inline = "", nested = [] } = this.entries.get(key) ?? {};
    const parts = [inline.replace(/^[>|][+-]?$/, ""), ...nested.map(({ text }) => text.trim())];
    return unquote(parts.join(" ").trim());
  }

  /** For values that cannot hold a `#`, such as numbers and ids, where one starts a comment. */
  word(key: string): string {
    return unquote(this.entries.get(key)?.inline.split(" #")[0]?.trim() ?? "");
  }
}

export type OnFault = (line: number, message: string) => void;

const KEY = /^(?:"([^"]+)"|([\w$][\w .$/-]*)):(.*)$/s;
const indentOf = ({ text }: Line) => text.search(/\S/);
const isComment = ({ text }: Line) => /^\s*(#|$)/.test(text);
const isListItem = ({ text }: Line) => /^\s*-(\s|$)/.test(text);

/** Reads `key: value` lines. */
export function readFields(lines: Line[], onFault: OnFault): Fields {
  const content = lines.filter((line) => !isComment(line));
  const fields = new Fields(content[0]?.number ?? 1);
  const indent = content[0] ? indentOf(content[0]) : 0;
  let last: Field | undefined;
  for (const line of content) {
    if (last && (indentOf(line) > indent || (last.inline === "" && isListItem(line)))) {
      last.nested.push(line);
      continue;
    }
    const [, quoted, bare, inline = ""] = KEY.exec(line.text.trim()) ?? [];
    const key = quoted ?? bare?.trimEnd();
    if (key === undefined) {
      onFault(line.number, 'expected "key: value"; indent the line if it continues the one above');
      continue;
    }
    last = { line: line.number, inline: inline.trim(), nested: [] };
    if (fields.entries.has(key)) onFault(line.number, `"${key}" is already set on line ${fields.lineOf(key)}`);
    else fields.entries.set(key, last);
  }
  return fields;
}

/** Reads a list whose items each open with `- key: value`. */
export function readItems(lines: Line[], onFault: OnFault): Fields[] {
  const content = lines.filter((line) => !isComment(line));
  const indent = content[0] ? indentOf(content[0]) : 0;
  const groups: Line[][] = [];
  for (const line of content) {
    const group = groups.at(-1);
    if (isListItem(line) && indentOf(line) <= indent) groups.push([{ ...line, text: line.text.replace("-", " ") }]);
    else if (group) group.push(line);
    else onFault(line.number, 'expected an item that opens with "- "');
  }
  return groups.map((group) => readFields(group, onFault));
}

function unquote(value: string): string {
  if (/^'[^']*'$/.test(value.replaceAll("''", ""))) return value.slice(1, -1).replaceAll("''", "'");
  if (value.length < 2 || !value.startsWith('"') || !value.endsWith('"')) return value;
  try {
    return String(JSON.parse(value));
  } catch {
    // Either a backslash that JSON does not know, or a sentence that begins and ends with a quotation.
    return value.slice(1, -1).includes('"') ? value : value.slice(1, -1);
  }
}
