import type { Entry, Report, ShownFinding, Table, Task } from "../model.js";
import { alikeFindings } from "./findings.js";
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
  wordFor,
  worstRowsFirst,
} from "./selection.js";

const MOST = 50;
const MOST_MAIN_ROWS = 2000;
const OUTPUT_LINES = 30;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;" };
const CUT_NOTE = "_The rest is left out for its size. The HTML report shows it._\n";

/** Text that stays text: no markup, no link, no mention. An underscore within a word is harmless, and common. */
function escaped(text: string): string {
  return inert(text, 1000)
    .trim()
    .replace(/[\\`*[\]|~#$]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, "\\$&")
    .replace(/[&<>@]/g, (character) => ENTITIES[character] ?? character);
}

/** With `maxBytes`, whole blocks are dropped from the end, where the least urgent stand. */
export function renderMarkdown(report: Report, maxBytes = Number.POSITIVE_INFINITY): string {
  let page = "";
  let room = maxBytes - CUT_NOTE.length;
  for (const block of blocks(report)) {
    room -= Buffer.byteLength(block) + 2;
    if (room < 0) return page === "" ? "" : page + CUT_NOTE;
    page += `${block}\n\n`;
  }
  return page.slice(0, -1);
}

function* blocks(report: Report): Iterable<string> {
  const [failed, others] = splitTasks(report);
  yield `## Counterfoil: ${headline(report).toUpperCase()}\n\n${report.summary}`;
  if (report.record.findings.length > 0) yield `### The record\n\n${findingList(report.record.findings)}`;
  for (const task of failed) yield* taskBlocks(task);
  for (const task of others) yield* taskBlocks(task);
  const unobserved = notObserved(report);
  if (unobserved.length > 0) yield `### Not observed\n\n${list(unobserved, ({ message }) => escaped(message))}`;
}

function* taskBlocks(task: Task): Iterable<string> {
  for (const entry of task.entries) {
    const note = attemptNote(entry, task);
    yield `### ${wordFor(entry).toUpperCase()}: ${escaped(entry.title)}${note ? ` (${note})` : ""}\n\n${escaped(entry.detail)}`;
    if (entry.findings.length > 0) yield findingList(entry.findings);
    const tables = entry.tables ?? [];
    const isTelling = ({ rows }: Table) => rows.some(({ tone }) => tone !== "plain");
    yield* tables.filter(isTelling).map(tableBlock);
    const facts = list([...(entry.facts ?? []), ["Receipt", entry.path]], (fact) => escaped(fact.join(": ")));
    const rest = [changeTable(entry), ...tables.filter((table) => !isTelling(table))].filter(
      ({ rows }) => rows.length > 0,
    );
    const outputs = hasFailed(entry) ? (entry.outputs ?? []).map(outputBlock) : [];
    yield ["<details><summary>Details</summary>", facts, ...rest.map(tableBlock), ...outputs, "</details>"].join(
      "\n\n",
    );
  }
}

function list<T>(items: T[], render: (item: T) => string): string {
  return capped(items, MOST, render, String)
    .map((line) => `- ${line}`)
    .join("\n");
}

function findingList(findings: ShownFinding[]): string {
  const line = (finding: ShownFinding) =>
    `**${finding.severity}** ${escaped(findingText(finding))} (${escaped(finding.code)})`;
  return alikeFindings(findings)
    .map((run) => list(run, line) + (run[0]?.remedy ? `\n  - Next: ${escaped(run[0].remedy)}` : ""))
    .join("\n");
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
  const fence = "`".repeat(Math.max(2, ...(tail.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  // Marked, so that no line of it begins a workflow command when the page is printed to a CI log.
  return `**End of ${escaped(name)}**\n\n${fence}text\n${tail.replace(/^/gm, "│ ")}\n${fence}`;
}
