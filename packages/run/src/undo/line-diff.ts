import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { decodeText, type Finding } from "@counterfoil/core/internal";
import { createRedactor, type Redactor } from "@counterfoil/redact";
import type { Change, Entry } from "@counterfoil/snapshot/internal";
import { structuredPatch } from "diff";
import { openUndoable } from "./open.js";
import { verifiedPath } from "./store.js";

const MAX_TEXT_BYTES = 8 * 1024 * 1024;
const COMPARE_MS = 5000;

export interface FileDiff extends Pick<Change, "path" | "kind" | "from" | "before" | "after"> {
  /** The hunks of a unified diff, redacted. */
  lines: string[];
  /** Why the lines do not tell all. */
  note?: string;
}

export interface DiffReceiptOptions {
  /** Only the changes at or beneath this path, which is relative to the watched folder. */
  path?: string;
  /** Patterns to mask beside those that were in force for the work. */
  redact?: readonly string[];
}

/** The lines that a run receipt's work changed, from the bytes that `undoable` kept. */
export function diffReceipt(
  receiptPath: string,
  { path = ".", redact = [] }: DiffReceiptOptions = {},
): { ok: boolean; files: FileDiff[]; findings: Finding[] } {
  const opened = openUndoable(receiptPath);
  if (!opened.ok) return { ok: false, files: [], findings: [opened.finding] };
  const wanted = posix.join(path, ".").replace(/\/$/, "");
  const isWanted = (each?: string) => wanted === "." || each === wanted || each?.startsWith(`${wanted}/`);
  const changes = opened.receipt.changes.filter((change) => isWanted(change.path) || isWanted(change.from));
  if (changes.length === 0 && wanted !== ".") {
    const message = `the receipt has no change at ${wanted}; give the path from the watched folder`;
    return { ok: false, files: [], findings: [{ code: "no_such_change", severity: "error", message }] };
  }
  const redactor = createRedactor({ patterns: [...(opened.record.redact ?? []), ...redact] });
  const files = changes.map(({ path, kind, from, before, after }) => {
    return { path, kind, from, before, after, ...compareContent(before, after, redactor) };
  });
  return { ok: true, files, findings: [] };
}

function compareContent(
  before: Entry | null,
  after: Entry | null,
  redactor: Redactor,
): Pick<FileDiff, "lines" | "note"> {
  if (before?.digest === after?.digest) return { lines: [] };
  const [earlier, later] = [textOf(before), textOf(after)];
  if (typeof earlier !== "string") return { lines: [], note: `the earlier content ${earlier.problem}` };
  if (typeof later !== "string") return { lines: [], note: `the later content ${later.problem}` };
  // Whole texts are masked, since a hunk may lack the lines that mark its own as secret.
  const masked = [redactor.text(earlier), redactor.text(later)] as const;
  const lines = hunks(...masked);
  if (!lines) return { lines: [], note: "the two texts differ too much to compare in time" };
  const changed = (list: string[] = []) => list.filter((line) => /^[+-]/.test(line)).length;
  const isMasked = masked[0] !== earlier || masked[1] !== later;
  if (isMasked && changed(hunks(earlier, later)) > changed(lines)) return { lines, note: "masked text changed too" };
  return lines.length === 0 && before && after ? { lines, note: "the bytes differ in encoding only" } : { lines };
}

function textOf(entry: Entry | null): string | { problem: string } {
  if (!entry?.digest) return entry?.type === "file" ? { problem: "could not be read" } : "";
  if (entry.size > MAX_TEXT_BYTES) return { problem: `is larger than the limit of ${MAX_TEXT_BYTES} bytes` };
  const path = verifiedPath(entry);
  if (!path) return { problem: "was not kept" };
  const text = decodeText(readFileSync(path));
  return text.includes("\0") ? { problem: "is binary" } : text;
}

function hunks(earlier: string, later: string): string[] | undefined {
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return structuredPatch("", "", earlier, later, undefined, undefined, {
    context: 3,
    timeout: COMPARE_MS,
  })?.hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}
