import type { ProposalReceipt, WrittenReceipt } from "@counterfoil/receipts";
import type { Recovery } from "./journal.js";
import type { Review, ReviewOptions } from "./review.js";
import type { TryOptions } from "./try-proposal.js";

export { type Authored, createEnvelope, type EnvelopeOptions, packProposal, replySchema } from "./authoring.js";
export { checkProposal, type GateResult } from "./gate.js";
export type { Recovery, Review, ReviewOptions, TryOptions };

/** `checkProposal`, and then the rules that read a change, such as those for secrets and stubs. It runs nothing. */
export async function reviewProposal(options: ReviewOptions): Promise<Review> {
  return (await import("./review.js")).readProposal(options);
}

/** Checks a proposal, tests it in a workspace with the envelope's command, and writes the receipt. */
export async function tryProposal(options: TryOptions): Promise<WrittenReceipt<ProposalReceipt>> {
  // Loaded on demand, so that the static check starts quickly.
  return (await import("./try-proposal.js")).runProposalTrial(options);
}

/** Reverses a promotion that was killed in `dir`, as `tryProposal` does first. Undefined if there was none to reverse. */
export async function recoverPromotion(dir: string): Promise<Recovery | undefined> {
  return (await import("./journal.js")).recoverPromotion(dir);
}
