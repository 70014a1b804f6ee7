export { type Adequacy, assessAssuranceSpec } from "./design/adequacy.js";
export { type InventoryOptions, inventoryRepository } from "./design/inventory.js";
export { type Proposal, type ProposeOptions, proposeAssuranceSpec } from "./design/propose.js";
export { type Rebinding, rebindAssuranceSpec } from "./design/rebind.js";
export { reportInventory, type WriteProposalOptions, type WrittenProposal, writeProposal } from "./design/write.js";
export { listAssuranceSpecs } from "./discover.js";
export {
  ASSURANCE_STRUCTURAL_ERROR_CODES,
  type AssuranceSpecDocument,
  type Diagnostic,
  type Obligation,
  type RepositoryInventory,
} from "./document/model.js";
export { type AssuranceSpecValidation, parseAssuranceSpec, validateAssuranceSpec } from "./document/parse.js";
export { THIN_SECTION_WORD_COUNT } from "./document/sections.js";
export { serializeAssuranceSpec } from "./document/serialize.js";
export { type CriterionEvidence, getCriterionEvidence } from "./evidence/criteria.js";
export { type ObservationRecord, type RecordOptions, readObservations, receiptsFolderOf } from "./evidence/record.js";
export type { Standing } from "./evidence/standing.js";
export { AssuranceError, type Failure, type Fault, invalidDocument, isFailure, toFailure } from "./failure.js";
export { differsOnlyInLineEndings, MAX_DOCUMENT_BYTES, type RootOption, readInside } from "./files.js";
export { type GateOptions, type GateResult, gateAssuranceSpecs } from "./gate.js";
export { type LinkProposals, type OpenCriterion, proposeLinks } from "./link/propose.js";
export { type ObserveOptions, observeAssuranceSpec } from "./observe/observe.js";
export {
  type FileValidation,
  type OpenSpec,
  openAssuranceSpec,
  readSpecFile,
  validateAssuranceSpecFile,
} from "./open.js";
export { runOwnedRunner } from "./owned-runner.js";
export { getUnprovenCriteria, listCriteria, type UnprovenCriteria } from "./prove/list.js";
export type { CriteriaOptions, Proof, ProvedCriterion } from "./prove/model.js";
export { type ProveOptions, proveCriteria } from "./prove/prove.js";
export { getEvidenceChecklist } from "./reports/checklist.js";
export { checkCompletionClaim } from "./reports/claim.js";
export { getEnvironments, getTypedGaps } from "./reports/gaps.js";
export { getObligationGraph } from "./reports/graph.js";
export { getCoverageLedgers } from "./reports/ledgers.js";
export { getGates, getObligation, getObligations, getSeams } from "./reports/obligations.js";
export type { EvidenceSources } from "./reports/sources.js";
export {
  ASSURANCE_REVIEW_AXES,
  bindAssuranceReviewAnnotation,
  parseAssuranceReviewAnnotation,
  type ReviewValidation,
  serializeAssuranceReviewAnnotation,
  validateAssuranceReviewAnnotation,
} from "./review.js";
export {
  beginAssuranceSession,
  checkAssuranceSession,
  type SessionCheck,
  type SessionCheckOptions,
} from "./session.js";
export { type StarterKit, writeStarterKit } from "./starter-kit.js";
export { getSubjectBinding } from "./subject.js";
