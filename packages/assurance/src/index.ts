export { type Adequacy, assessAssuranceSpec } from "./design/adequacy.js";
export { type InventoryOptions, inventoryRepository } from "./design/inventory.js";
export { type Proposal, type ProposeOptions, proposeAssuranceSpec } from "./design/propose.js";
export { type Rebinding, rebindAssuranceSpec } from "./design/rebind.js";
export { type WriteProposalOptions, type WrittenProposal, writeProposal } from "./design/write.js";
export { listAssuranceSpecs } from "./discover.js";
export type { AssuranceSpecDocument, RepositoryInventory } from "./document/model.js";
export { type AssuranceSpecValidation, parseAssuranceSpec, validateAssuranceSpec } from "./document/parse.js";
export { serializeAssuranceSpec } from "./document/serialize.js";
export { type ObservationRecord, type RecordOptions, readObservations } from "./evidence/record.js";
export { AssuranceError, type Failure } from "./failure.js";
export type { RootOption } from "./files.js";
export { type GateOptions, type GateResult, gateAssuranceSpecs } from "./gate.js";
export { type LinkProposals, proposeLinks } from "./link/propose.js";
export { type ObserveOptions, observeAssuranceSpec } from "./observe/observe.js";
export { type OpenSpec, openAssuranceSpec } from "./open.js";
export { runOwnedRunner } from "./owned-runner.js";
export { getUnprovenCriteria, listCriteria, type UnprovenCriteria } from "./prove/list.js";
export type { CriteriaOptions, Proof } from "./prove/model.js";
export { type ProveOptions, proveCriteria } from "./prove/prove.js";
export { getEvidenceChecklist } from "./reports/checklist.js";
export { checkCompletionClaim } from "./reports/claim.js";
export { getTypedGaps } from "./reports/gaps.js";
export { getObligationGraph } from "./reports/graph.js";
export { getCoverageLedgers } from "./reports/ledgers.js";
export { getObligations } from "./reports/obligations.js";
export type { EvidenceSources } from "./reports/sources.js";
export { bindAssuranceReviewAnnotation } from "./review.js";
export {
  beginAssuranceSession,
  checkAssuranceSession,
  type SessionCheck,
  type SessionCheckOptions,
} from "./session.js";
export { type StarterKit, writeStarterKit } from "./starter-kit.js";
