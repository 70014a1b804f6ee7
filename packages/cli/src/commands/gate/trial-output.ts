import { type CheckReceipt, needsReview, type ProposalReceipt, type WrittenReceipt } from "@counterfoil/receipts";
import { verdictLines } from "@counterfoil/report";
import { EXIT, type Outcome } from "../../frame/command.js";
import { printMutants, printStep } from "../../frame/progress.js";

export const PROGRESS = {
  onStep: printStep,
  onMutants: printMutants,
  onProgress: (role: string) => printStep(`testing the ${role.replaceAll("_", " ")}`),
};

/** Tells a newcomer what the heading means, and where to read about the first finding that matters. */
function pointerToHelp({ status, findings }: CheckReceipt | ProposalReceipt): string[] {
  const errors = findings.filter(({ severity }) => severity === "error");
  // Where a failing test is named, tests_failed is not printed.
  const first = errors.find(({ code }) => code !== "tests_failed") ?? errors[0] ?? findings.find(needsReview);
  if (!first) return [];
  return [
    ...(status === "fail" ? [] : ["REVIEW passes, but a person should read the warnings; --strict fails on them"]),
    `help: counterfoil explain ${first.code}`,
  ];
}

export function trialOutcome(
  { receipt, path }: WrittenReceipt<CheckReceipt | ProposalReceipt>,
  closing: string[] = [],
): Outcome {
  return {
    exit: receipt.status === "fail" ? EXIT.fail : EXIT.ok,
    json: receipt,
    stdout: [...verdictLines(receipt), ...pointerToHelp(receipt), ...closing, `receipt written to ${path}`],
  };
}
