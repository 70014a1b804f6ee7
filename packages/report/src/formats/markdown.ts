import { groupBy } from "@counterfoil/core/internal";
import type { Entry, Report, ShownFinding, Table, Task, TestLine } from "../model.js";
import { alikeFindings, editLines, pastedLines, pasteTitle, patchLines, withEditsOnce } from "./findings.js";
import {
  attemptNote,
  breachedPaths,
  capped,
  findingText,
  hasFailed,
  headline,
  inert,
  inertOutput,
  notObserved,
  splitTasks,
  undecidedIn,
  wordFor,
  worstRowsFirst,
} from "./selection.js";

const MOST = 50;
const MOST_MAIN_ROWS = 2000;
const OUTPUT_LINES = 30;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;" };
const EDITED_LINES = 6;
/** What a comment on GitHub holds, in characters. No character takes less than a byte. */
const MAX_COMMENT = 65_536;
const ROOM_FOR_NOTE = 300;
const URGENT_FIRST = [
  "verdict(s)",
  "finding(s)",
  "other receipt(s)",
  "test(s)",
  "note(s)",
  "table(s)",
  "section(s) of details",
] as const;

/** Text that stays text: no markup, no link, no mention. An underscore within a word is harmless, and common. */
function escaped(text: string): string {
  return inert(text, 1000)
    .trim()
    .replace(/[\\`*[\]|~#$]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, "\\$&")
    .replace(/[&<>@]/g, (character) => ENTITIES[character] ?? character);
}

/** A part of the page, which is kept or left out whole. */
interface Block {
  text: string;
  /** What it counts as, if it is left out. */
  kind: (typeof URGENT_FIRST)[number];
  /** It is an item of the same list as the block before it. */
  isItem?: boolean;
}

/** If the page would be too long, the least urgent blocks are left out, and a note counts them. */
export function renderMarkdown(report: Report, maxBytes = MAX_COMMENT): string {
  const all = [...blocks(report)];
  const kept = new Set<Block>();
  let room = maxBytes - ROOM_FOR_NOTE;
  for (const block of URGENT_FIRST.flatMap((kind) => all.filter((each) => each.kind === kind))) {
    room -= Buffer.byteLength(block.text) + 2;
    if (room < 0) break;
    kept.add(block);
  }
  if (kept.size === 0) return "";
  const shown = all.filter((block) => kept.has(block));
  const joins = (at: number) => shown[at]?.isItem && shown[at + 1]?.isItem && shown[at]?.kind === shown[at + 1]?.kind;
  const left = groupBy(
    all.filter((block) => !kept.has(block)),
    ({ kind }) => kind,
  );
  const counts = URGENT_FIRST.flatMap((kind) => (left.has(kind) ? `${left.get(kind)?.length} ${kind}` : []));
  const note = `_Some of this report is left out for its size: ${counts.join(", ")}. The HTML report shows more._\n\n`;
  return (shown.map(({ text }, at) => text + (joins(at) ? "\n" : "\n\n")).join("") + (left.size > 0 ? note : "")).slice(
    0,
    -1,
  );
}

function* blocks(report: Report): Iterable<Block> {
  yield { kind: "verdict(s)", text: `## Counterfoil: ${headline(report).toUpperCase()}\n\n${report.summary}` };
  if (report.record.findings.length > 0) yield { kind: "verdict(s)", text: "### The record" };
  yield* findingBlocks(report.record.findings);
  for (const task of splitTasks(report).flat()) yield* taskBlocks(task);
  const caveats = list(notObserved(report), ({ message }) => escaped(message));
  if (caveats) yield { kind: "section(s) of details", text: `### Not observed\n\n${caveats}` };
}

function* taskBlocks(task: Task): Iterable<Block> {
  for (const entry of task.entries) {
    const note = attemptNote(entry, task);
    const heading = `### ${wordFor(entry).toUpperCase()}: ${escaped(entry.title)}${note ? ` (${note})` : ""}`;
    const undecided = undecidedIn(entry).map(({ message }) => `**Undecided:** ${escaped(message)}`);
    const isUrgent = hasFailed(entry) || entry.review || undecided.length > 0;
    const text = [heading, escaped(entry.detail), ...undecided].join("\n\n");
    yield { kind: isUrgent ? "verdict(s)" : "other receipt(s)", text };
    yield* findingBlocks(entry.findings, isUrgent);
    yield* withEditsOnce(entry.tests ?? []).map(testBlock);
    const tables = entry.tables ?? [];
    const isTelling = ({ rows }: Table) => rows.some(({ tone }) => tone !== "plain");
    for (const table of tables.filter(isTelling)) yield { kind: "table(s)", text: tableBlock(table) };
    const facts = list([...(entry.facts ?? []), ["Receipt", entry.path]], (fact) => escaped(fact.join(": ")));
    const rest = [changeTable(entry), ...tables.filter((table) => !isTelling(table))].filter(
      ({ rows }) => rows.length > 0,
    );
    const outputs = hasFailed(entry) ? (entry.outputs ?? []).map(outputBlock) : [];
    const details = ["<details><summary>Details</summary>", facts, ...rest.map(tableBlock), ...outputs, "</details>"];
    yield { kind: "section(s) of details", text: details.join("\n\n") };
  }
}

function list<T>(items: T[], render: (item: T) => string): string {
  return capped(items, MOST, render, String)
    .map((line) => `- ${line}`)
    .join("\n");
}

function findingBlocks(findings: ShownFinding[], isUrgent = true): Block[] {
  return alikeFindings(findings).flatMap((run) => {
    const item = (finding: ShownFinding) => {
      const { severity, code, id, remedy, patch, paste } = finding;
      const line = `- **${severity}** ${escaped(findingText(finding))} (${escaped(code)}${id ? `, id ${escaped(id)}` : ""})`;
      const proof = patch ? [diffBlock(patchLines(patch))] : paste ? [pasteBlock(paste)] : [];
      return [line, ...proof, ...(remedy && finding === run[0] ? [`  - Next: ${escaped(remedy)}`] : [])].join("\n");
    };
    const kind = isUrgent && run[0]?.severity !== "info" ? "finding(s)" : "note(s)";
    return capped(run, MOST, item, (more) => `- ${more}`).map((text): Block => ({ kind, text, isItem: true }));
  });
}

function testBlock(line: TestLine, at: number): Block {
  const { change, test, outcome, finding } = line;
  const edit = editLines(line, EDITED_LINES);
  const item = `- ${change}: ${escaped(test)} (**${escaped(outcome)}**${finding ? `, see ${escaped(finding)}` : ""})`;
  const text = [...(at === 0 ? ["**Tests**\n"] : []), item, ...(edit.length > 0 ? [diffBlock(edit)] : [])].join("\n");
  return { kind: "test(s)", text, isItem: true };
}

const fenceFor = (text: string) =>
  "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);

/** Within a list's item. Each line starts with a mark, so that none is a workflow command in a CI log. */
function diffBlock(lines: string[]): string {
  const text = lines.map((line) => inert(line.replace(/^(?![-+])\s?/, "│").replaceAll("\t", "    "), 300)).join("\n");
  return `${fenceFor(text)}diff\n${text}\n${fenceFor(text)}`.replace(/^/gm, "  ");
}

function pasteBlock({ path, text }: { path: string; text: string }): string {
  const code = pastedLines(text)
    .map((line) => inert(line, 2000))
    .join("\n");
  return `- Here is ${escaped(pasteTitle(path))}:\n${`${fenceFor(code)}\n${code}\n${fenceFor(code)}`.replace(/^/gm, "  ")}`.replace(
    /^/gm,
    "  ",
  );
}

function changeTable(entry: Entry): Table {
  const breached = breachedPaths(entry);
  const rows = (entry.changes ?? []).map(({ path, kind, from }): Table["rows"][number] => {
    const isBreach = breached.has(path) || breached.has(from);
    return {
      cells: [path, from ? `${kind} from ${from}` : kind, isBreach ? "breach" : ""],
      tone: isBreach ? "bad" : "plain",
    };
  });
  return { title: "Changes", columns: ["Path", "Change", "Scope"], rows };
}

function tableBlock(table: Table): string {
  const row = (cells: string[]) => `| ${cells.map(escaped).join(" | ")} |`;
  const rows = capped(
    worstRowsFirst(table),
    table.isMain ? MOST_MAIN_ROWS : MOST,
    ({ cells }) => row(cells),
    (text) => row([text]),
  );
  return [
    `**${escaped(table.title)}**`,
    "",
    row(table.columns),
    `|${"---|".repeat(table.columns.length)}`,
    ...rows,
  ].join("\n");
}

function outputBlock({ name, text }: { name: string; text: string }): string {
  const tail = inertOutput(text).split("\n").slice(-OUTPUT_LINES).join("\n").slice(-4000).toWellFormed();
  const fence = fenceFor(tail);
  // Marked, so that no line of it begins a workflow command when the page is printed to a CI log.
  return `**End of ${escaped(name)}**\n\n${fence}text\n${tail.replace(/^/gm, "│ ")}\n${fence}`;
}
