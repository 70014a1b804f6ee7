import { fstatSync, lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { RunReceipt } from "@counterfoil/receipts";

type Finding = RunReceipt["findings"][number];

const REDIRECTED = "the command's output was redirected to this file; keep it outside the folder, or --ignore it";

function statsOf(target: string | number): Stats | undefined {
  try {
    return typeof target === "number" ? fstatSync(target) : lstatSync(target, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const ledgerBytes = (out: string) => statsOf(join(out, "ledger.jsonl"))?.size ?? 0;

/** The receipts folder is not watched, but `git clean` can empty it, and the new record would then verify. */
export function ledgerFindings(out: string, bytesBefore: number): Finding[] {
  const message = "the ledger of earlier receipts was removed or cut during the work";
  return ledgerBytes(out) < bytesBefore ? [{ code: "ledger_cut", severity: "warning", message }] : [];
}

/** `> log.txt` is a change like any other, but its cause is easily missed. */
export function explainRedirects(findings: Finding[], root: string): Finding[] {
  const sinks = [1, 2].map(statsOf).filter((stats) => stats?.isFile());
  if (sinks.length === 0) return findings;
  return findings.map((finding) => {
    const file = finding.code === "undeclared_change" ? statsOf(`${root}/${finding.path}`) : undefined;
    const isSink = file && sinks.some((sink) => sink?.ino === file.ino && sink.dev === file.dev);
    return isSink ? { ...finding, hint: REDIRECTED } : finding;
  });
}
