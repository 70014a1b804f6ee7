import type { CheckReceipt, ProposalReceipt, WrittenReceipt } from "@counterfoil/receipts";
import { verdictLines } from "@counterfoil/report";
import { EXIT, type Outcome } from "../../frame/command.js";
import { printLines } from "../../frame/output.js";

function onStep(step: string): void {
  if (process.stderr.isTTY) printLines("stderr", [`${step}…`]);
}

export const PROGRESS = { onStep, onProgress: (role: string) => onStep(`testing the ${role.replaceAll("_", " ")}`) };

export function trialOutcome(
  { receipt, path }: WrittenReceipt<CheckReceipt | ProposalReceipt>,
  closing: string[] = [],
): Outcome {
  return {
    exit: receipt.status === "fail" ? EXIT.fail : EXIT.ok,
    json: receipt,
    stdout: [...verdictLines(receipt), ...closing, `receipt written to ${path}`],
  };
}
