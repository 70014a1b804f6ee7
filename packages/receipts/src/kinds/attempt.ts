import { type AttemptReceipt, attemptReceiptSchema } from "../generated/attempt.v1.js";
import { defineKind } from "./kind.js";

type Evidence = Pick<AttemptReceipt, "outcome" | "patch" | "results">;

export function attemptStatus({ outcome, patch, results }: Evidence): AttemptReceipt["status"] {
  if (outcome === "no_verdict") return "unverified";
  const isShown = results.length > 0 && results.every(({ status }) => status === "pass");
  return outcome === "pass" && patch.bytes > 0 && isShown ? "pass" : "fail";
}

export const attemptKind = defineKind({
  name: "attempt.v1",
  version: "counterfoil.attempt.v1",
  schema: attemptReceiptSchema,
  receipt: {
    sealed: true,
    status: attemptStatus,
    subject: ({ agent, task_id, attempt }) => JSON.stringify(["attempt", agent.name, task_id, attempt]),
  },
});
