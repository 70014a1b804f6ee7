import type { Finding } from "@counterfoil/core";
import type { CorpusReport } from "@counterfoil/qualify";
import { EXIT, type Outcome } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { findingLines } from "../record/finding-lines.js";

export const indented = (findings: Finding[]) => findingLines(findings).map((line) => `  ${line}`);

export function verdict(ok: boolean, json: unknown, headline: string, lines: string[] = []): Outcome {
  return { exit: ok ? EXIT.ok : EXIT.fail, json, stdout: [`[${ok ? "PASS" : "FAIL"}] ${headline}`, ...lines] };
}

const WHAT_COUNTS =
  "  note: only receipts in the corpus count; keep them with qualify --all --out CORPUS/qualifications, then task seal --all";

export function corpusOutcome(report: CorpusReport, withGates: boolean): Outcome {
  const { tasks, counts, valid, publishable, gates, findings } = report;
  const tally = `${tasks.length} task(s), ${counts.tasks} valid, ${counts.qualified_tasks} qualified`;
  const notes = [...indented(findings), ...(counts.tasks > 0 && counts.qualified_tasks === 0 ? [WHAT_COUNTS] : [])];
  if (!withGates) return verdict(valid, report, `${valid ? "valid" : "invalid"}: ${tally}`, notes);
  const gateLines = gates.map(
    ({ id, passed, expected, actual }) => `  ${passed ? "met  " : "unmet"} ${id}: ${actual} (needs ${expected})`,
  );
  return verdict(publishable, report, `${publishable ? "" : "not "}publishable: ${tally}`, [...gateLines, ...notes]);
}

/** 0 if all is well; 5 if the only trouble is what could not be checked; else 1. */
export function exitFor({ failed, unchecked }: { failed: number; unchecked: number }): number {
  return failed > 0 ? EXIT.fail : unchecked > 0 ? EXIT.noVerdict : EXIT.ok;
}

/** Shows a bar on a terminal while `work` goes on. */
export async function withProgress<T>(
  unit: string,
  work: (onProgress?: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const bar = await progressBar(unit);
  try {
    return await work(bar);
  } finally {
    bar?.(1, 1);
  }
}
