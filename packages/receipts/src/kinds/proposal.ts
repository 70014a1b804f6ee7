import { hasErrors } from "@counterfoil/core";
import { jobEnvelopeSchema } from "../generated/job-envelope.v1.js";
import { patchProposalSchema } from "../generated/patch-proposal.v1.js";
import { type ProposalReceipt, proposalReceiptSchema } from "../generated/proposal.v1.js";
import { RUN_CODES, runFaults, testsBackChange } from "./check.js";
import { defineKind, type Fault, trackedIgnoredIn } from "./kind.js";

type Evidence = Pick<ProposalReceipt, "runs" | "tests" | "waived" | "settings" | "findings">;

/** The verdict of a `counterfoil.proposal.v1` receipt. A change here that alters a stored one takes a new version. */
export function proposalVerdict(receipt: Evidence): Pick<ProposalReceipt, "status" | "action"> {
  if (receipt.runs.length === 0) return { status: "fail", action: "reject" };
  const isBacked = testsBackChange(receipt) && !hasErrors(receipt.findings);
  return isBacked ? { status: "pass", action: "promote" } : { status: "fail", action: "keep_receipt" };
}

function actionFaults(receipt: ProposalReceipt): Fault<"action_mismatch">[] {
  const { action } = proposalVerdict(receipt);
  if (receipt.action === action && (!receipt.promoted || action === "promote")) return [];
  const pointer = receipt.action === action ? "/promoted" : "/action";
  return [{ code: "action_mismatch", pointer, message: `the runs and findings give the action ${action}` }];
}

export const proposalKind = defineKind({
  name: "proposal.v1",
  version: "counterfoil.proposal.v1",
  schema: proposalReceiptSchema,
  codes: { ...RUN_CODES, action_mismatch: "`action` or `promoted` does not follow from the runs and findings." },
  check: (receipt) => [...runFaults(receipt), ...actionFaults(receipt)],
  receipt: {
    sealed: true,
    status: (receipt) => proposalVerdict(receipt).status,
    async against(receipt, source) {
      const match = (side: "before" | "after") =>
        source.matchTree(receipt.tree[side], receipt.receipts_folder, trackedIgnoredIn(receipt, side));
      const patched = await match("after");
      // A patch that was only tried leaves the source at its base.
      return receipt.promoted || patched.answer === "pass" ? patched : match("before");
    },
  },
});

export const jobEnvelopeKind = defineKind({
  name: "job-envelope.v1",
  schema: jobEnvelopeSchema,
  recognises: (value) => "allowlist" in value || ("job_id" in value && "constraints" in value),
});

export const patchProposalKind = defineKind({
  name: "patch-proposal.v1",
  schema: patchProposalSchema,
  recognises: (value) => "job_id" in value && ("patch" in value || "files" in value),
});
