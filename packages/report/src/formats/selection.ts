import { type Finding, type Limitation, printable } from "@counterfoil/core/internal";
import type { Entry, Report, ShownFinding, Table, Task } from "../model.js";

const TONES_FIRST = ["bad", "warn", "good", "plain"];

/** The word for the whole report. Receipts that promised nothing do not add up to a pass. */
export function headline({ status, tasks }: Report): string {
  if (status === "pass" && tasks.some(isForReview)) return "review";
  const unverified = status === "pass" && tasks.some(({ verdict }) => verdict === "unverified");
  return unverified ? "unverified" : status;
}

const isForReview = ({ entries }: Task) => entries.some((entry) => entry.decides && wordFor(entry) === "review");

/** The word for one receipt. */
export function wordFor(entry: Entry): string {
  return entry.review && !hasFailed(entry) ? "review" : entry.verdict;
}

export function entriesOf({ tasks }: Report): Entry[] {
  return tasks.flatMap(({ entries }) => entries);
}

export function hasFailed({ verdict }: Entry | Task): boolean {
  return verdict === "fail" || verdict === "broken";
}

/** The tasks that failed or are for review, and the rest. */
export function splitTasks({ tasks }: Report): [failed: Task[], others: Task[]] {
  const others = tasks.filter((task) => !hasFailed(task));
  return [[...tasks.filter(hasFailed), ...others.filter(isForReview)], others.filter((task) => !isForReview(task))];
}

/** Which attempt at its task an entry is, if there were several. */
export function attemptNote(entry: Entry, { entries }: Task): string | undefined {
  if (entries.length === 1) return undefined;
  return `attempt ${entry.attempt} of ${entries.length}${entry.decides ? "" : ", superseded"}`;
}

/** Limitations that leave open what the reader takes a verdict to settle. The others hold for most receipts. */
const LEAVES_UNDECIDED = /^(experiments_(cut_short|not_run)|change_unread|source_unparsed|no_grammar)$/;

export const isCaveat = ({ code }: Limitation) => !LEAVES_UNDECIDED.test(code);

/** What stands beside the verdict, because the check could not decide it. */
export function undecidedIn({ findings, limitations }: Pick<Entry, "findings" | "limitations">): Limitation[] {
  const count = findings
    .filter(({ code, severity }) => code === "test_undecided" && severity !== "info")
    .reduce((sum, { tests }) => sum + (tests?.length || 1), 0);
  const message = `${count} test(s) or file(s) could not be judged. The findings say why.`;
  return [
    ...(count > 0 ? [{ code: "test_undecided", message }] : []),
    ...limitations.filter((each) => !isCaveat(each)),
  ];
}

/** Each caveat, once, with how many receipts say so. The record's own count none. */
export function notObserved(report: Report): (Limitation & { count: number })[] {
  const seen = new Map<string, Limitation & { count: number }>();
  for (const { code, message } of entriesOf(report).flatMap(({ limitations }) => limitations.filter(isCaveat))) {
    const key = `${code} ${message}`;
    seen.set(key, { code, message, count: (seen.get(key)?.count ?? 0) + 1 });
  }
  return [...seen.values(), ...report.record.limitations.map((limitation) => ({ ...limitation, count: 0 }))];
}

/** An entry's findings, and its verdict as one if it failed with no error to show for it. */
export function findingsOf(entry: Entry): ShownFinding[] {
  if (entry.verdict !== "fail" || entry.findings.some(({ severity }) => severity === "error")) return entry.findings;
  return [{ code: "receipt_failed", severity: "error", message: entry.detail }, ...entry.findings];
}

/** A finding in one line, which names its path once. */
export function findingText({ path, line, message }: Finding): string {
  if (path === undefined || (line === undefined && message.includes(path))) return message;
  return `${path}${line === undefined ? "" : `:${line}`}: ${message}`;
}

export function breachedPaths({ findings, breaches }: Entry): Set<string | undefined> {
  if (breaches) return new Set(breaches);
  return new Set(findings.filter(({ severity, path }) => severity === "error" && path).map(({ path }) => path));
}

export function worstRowsFirst({ rows }: Table): Table["rows"] {
  return rows.toSorted((a, b) => TONES_FIRST.indexOf(a.tone) - TONES_FIRST.indexOf(b.tone));
}

/** Renders the first items, and says how many are left. */
export function capped<T>(
  items: readonly T[],
  most: number,
  render: (item: T) => string,
  more: (text: string) => string,
): string[] {
  const shown = items.slice(0, most).map((item) => render(item));
  return items.length > most ? [...shown, more(`and ${items.length - most} more`)] : shown;
}

/** One line of a user's text with nothing in it that a terminal, XML or UTF-8 could trip on. */
export function inert(text: string, most = Number.POSITIVE_INFINITY): string {
  const cut = text.length > most ? `${text.slice(0, most)}…` : text;
  return printable(cut.toWellFormed().replace(/[\ufffe\uffff]/g, "\ufffd"));
}

/** Captured output without its colours, keeping its lines and tabs. */
export function inertOutput(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with ESC
  const plain = text.replace(/\x1b\[[\d;]*m/g, "").replaceAll("\r\n", "\n");
  return plain.replace(/[^\n\t]+/g, (run) => inert(run)).trimEnd();
}
