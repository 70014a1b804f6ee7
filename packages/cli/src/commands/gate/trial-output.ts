import { stripVTControlCharacters } from "node:util";
import type { CheckReceipt, ProposalReceipt, WrittenReceipt } from "@counterfoil/receipts";
import { EXIT, type Outcome } from "../../frame/command.js";
import { printLines } from "../../frame/output.js";
import { indentedFindings } from "./documents.js";

const MAX_FIXED = 10;
const OUTPUT_LINES = 20;

export function showProgress(role: string): void {
  if (process.stderr.isTTY) printLines("stderr", [`testing the ${role.replaceAll("_", " ")}…`]);
}

export function trialOutcome(
  { receipt, path }: WrittenReceipt<CheckReceipt | ProposalReceipt>,
  closing: string[] = [],
): Outcome {
  const { status, detail, findings, tests } = receipt;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const unlisted = tests.fixed.length - MAX_FIXED;
  return {
    exit: status === "fail" ? EXIT.fail : EXIT.ok,
    json: receipt,
    stdout: [
      `[${status.toUpperCase()}] ${errors > 0 ? `${errors} problem(s)` : detail}`,
      ...indentedFindings(findings),
      ...tests.fixed.slice(0, MAX_FIXED).map((id) => `  fixed: ${id}`),
      ...(unlisted > 0 ? [`  and ${unlisted} more fixed`] : []),
      ...unexplainedOutput(receipt),
      ...closing,
      `receipt written to ${path}`,
    ],
  };
}

/** Where a failing run names no test, or none passes, its last lines are the only clue. */
function unexplainedOutput({ runs }: CheckReceipt | ProposalReceipt): string[] {
  const head = runs.find(({ roles }) => roles.includes("head"));
  if (!head || head.exit_code === 0 || (head.counts?.failed && head.counts.passed)) return [];
  const text = stripVTControlCharacters(`${head.stdout.text}\n${head.stderr.text}`);
  return text
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .slice(-OUTPUT_LINES)
    .map((line) => `  | ${line}`);
}
