import type { ProposalReceipt, WrittenReceipt } from "@counterfoil/receipts";
import type { TryOptions } from "./try-proposal.js";

export { type Authored, createEnvelope, type EnvelopeOptions, packProposal, replySchema } from "./authoring.js";
export { checkProposal, type GateResult } from "./gate.js";
export type { TryOptions };

/** Checks a proposal, tests it in a workspace with the envelope's command, and writes the receipt. */
export async function tryProposal(options: TryOptions): Promise<WrittenReceipt<ProposalReceipt>> {
  // Loaded on demand, so that the static check starts quickly.
  return (await import("./try-proposal.js")).runProposalTrial(options);
}
