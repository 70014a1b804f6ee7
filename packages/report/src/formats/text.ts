import type { Entry, Report, Task } from "../model.js";
import { findingLine, findingLines, testListing } from "./findings.js";
import {
  attemptNote,
  capped,
  headline,
  inert,
  notObserved,
  splitTasks,
  undecidedIn,
  wordFor,
  worstRowsFirst,
} from "./selection.js";

const MOST = 20;
const more = (text: string) => `  ${text}`;

export function renderText(report: Report): string {
  const [failed, others] = splitTasks(report);
  const unobserved = notObserved(report).map(
    ({ message, count }) => `  ${message}${count > 1 ? ` (${count} receipts)` : ""}`,
  );
  const blocks = [
    [`[${headline(report).toUpperCase()}] ${report.summary}`],
    titled("The record", capped(report.record.findings, 10 * MOST, findingLine, more)),
    ...failed.map(taskLines),
    ...others.map(taskLines),
    titled("Not observed", unobserved),
  ];
  const paragraphs = blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => inert(line, 2000)).join("\n"));
  return `${paragraphs.join("\n\n")}\n`;
}

function titled(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines] : [];
}

function taskLines(task: Task): string[] {
  return task.entries.flatMap((entry) => entryLines(entry, attemptNote(entry, task)));
}

function entryLines(entry: Entry, note: string | undefined): string[] {
  return [
    `[${wordFor(entry).toUpperCase()}] ${entry.title}${note ? ` (${note})` : ""}`,
    `  ${entry.detail}`,
    ...undecidedIn(entry).map(({ message }) => `  undecided: ${message}`),
    ...findingLines(entry.findings, ({ id }) => (id ? [`id: ${id}`] : [])),
    ...testListing(entry.tests ?? []),
    ...(entry.tables ?? []).flatMap((table) => {
      const telling = worstRowsFirst(table).filter(({ tone }) => tone !== "plain");
      const rows = capped(
        telling,
        MOST,
        ({ cells }) => `    ${cells.join(" | ")}`,
        (text) => `    ${text}`,
      );
      return titled(`  ${table.title}: ${table.columns.join(" | ")}`, rows);
    }),
    `  ${entry.kind} receipt ${entry.path}`,
  ];
}
