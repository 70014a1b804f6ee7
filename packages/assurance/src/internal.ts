// For the other packages. Only what index.ts exports is promised to users.

export { reportInventory } from "./design/write.js";
export { THIN_SECTION_WORD_COUNT } from "./document/sections.js";
export { type CriterionEvidence, getCriterionEvidence } from "./evidence/criteria.js";
export { receiptsFolderOf } from "./evidence/record.js";
export type { Standing } from "./evidence/standing.js";
export { type Fault, invalidDocument, isFailure, toFailure } from "./failure.js";
export { differsOnlyInLineEndings, MAX_DOCUMENT_BYTES, readInside } from "./files.js";
export * from "./index.js";
export type { OpenCriterion } from "./link/propose.js";
export { readSpecFile, validateAssuranceSpecFile } from "./open.js";
export type { ProvedCriterion } from "./prove/model.js";
export { getEnvironments } from "./reports/gaps.js";
export { getGates, getObligation, getSeams } from "./reports/obligations.js";
export {
  parseAssuranceReviewAnnotation,
  serializeAssuranceReviewAnnotation,
  validateAssuranceReviewAnnotation,
} from "./review.js";
export { getSubjectBinding } from "./subject.js";
