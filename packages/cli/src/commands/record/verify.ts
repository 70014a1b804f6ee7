import { type Answer, type Verification, verifyReceipts } from "@counterfoil/receipts/internal";
import { defineCommand } from "../../frame/command.js";
import { findingLines } from "./finding-lines.js";
import { TRUST_FLAGS, VERDICT_EXITS, verifyOptions } from "./trust-flags.js";

const HEADLINES: Record<Verification["status"], string> = {
  pass: "the record holds",
  fail: "the record does not hold",
  stale: "the record holds, but the source has moved on",
  unknown: "the record holds, but cannot be matched to a source",
};

export default defineCommand({
  operands: ["PATH..."],
  flags: TRUST_FLAGS,
  example: "verify receipts --key ci.pub.pem --against .",
  async run({ flags, operands }) {
    const result = await verifyReceipts(operands, verifyOptions(flags));
    const { status, receipts, ledgers, findings } = result;
    const stdout = [
      `[${status.toUpperCase()}] ${receipts.length} receipt(s): ${HEADLINES[status]}`,
      ...answerLines(result),
      ...ledgers.map(({ path, head }) => `  head       ${head}  ${path}`),
      ...findingLines(findings),
    ];
    return { exit: VERDICT_EXITS[status], json: result, stdout };
  },
});

function answerLines({ shape, integrity, signer, source, receipts, limitations }: Verification): string[] {
  const line = (question: string, answer: Answer, passed: string, unasked = "") =>
    `  ${question.padEnd(10)} ${answer === "pass" ? passed : answer === "not_checked" ? `not checked${unasked}` : answer.toUpperCase()}`;
  const signers = [...new Set(receipts.map(({ signed_by }) => signed_by))].join(", ");
  const lacksLedger = limitations.some(({ code }) => code === "no_ledger");
  return [
    line("shape", shape, "valid"),
    line("integrity", integrity, lacksLedger ? "digest intact; no ledger to check" : "digests and ledger intact"),
    line("signer", signer, `signed by ${signers}`, " (--key)"),
    line("source", source, "matches", " (--against)"),
  ];
}
