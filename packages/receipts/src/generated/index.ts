// Generated from schemas/ by scripts/generate.mjs. Do not edit.
export { type AgentRun, agentRunSchema } from "./agent-run.v1.js";
export { type AssuranceReviewAnnotation, assuranceReviewAnnotationSchema } from "./assurance-review.v1.js";
export { type AssuranceSpecData, assuranceSpecDataSchema } from "./assurance-spec.v1.js";
export { type CheckReceipt, checkReceiptSchema } from "./check.v1.js";
export { type Config, configSchema } from "./config.v1.js";
export { type JobEnvelope, jobEnvelopeSchema } from "./job-envelope.v1.js";
export { type LedgerEntry, ledgerEntrySchema } from "./ledger-entry.v1.js";
export { type ObservationReceipt, observationReceiptSchema } from "./observation.v1.js";
export { type OpenWork, openWorkSchema } from "./open-work.v1.js";
export { type OwnedRunnerConfig, ownedRunnerConfigSchema } from "./owned-runner.v1.js";
export { type PatchProposal, patchProposalSchema } from "./patch-proposal.v1.js";
export { type ProposalReceipt, proposalReceiptSchema } from "./proposal.v1.js";
export { type ReceiptEvidence, receiptEvidenceSchema } from "./receipt-evidence.v1.js";
export { type RunReceipt, runReceiptSchema } from "./run.v1.js";
export { type SignatureEnvelope, signatureEnvelopeSchema } from "./signature.v1.js";
export { type ReceiptStatement, receiptStatementSchema } from "./statement.v1.js";
export { type UndoRecord, undoRecordSchema } from "./undo.v1.js";
