// For the other packages. Only what index.ts exports is promised to users.

export { parseConfig, readConfig, receiptsFolderFor } from "./config.js";
export { documentCodes } from "./document-codes.js";
export * from "./generated/index.js";
export * from "./index.js";
export { attemptStatus } from "./kinds/attempt.js";
export {
  type BehaviourExtension,
  type Cause,
  checkBreaches,
  checkStatus,
  type DiffExtension,
  type EditedTestsExtension,
  type ExperimentsExtension,
  needsAttention,
  needsReview,
} from "./kinds/check.js";
export type { Source, SourceMatch } from "./kinds/kind.js";
export {
  judgeOracle,
  type MutantsExtension,
  type OracleVerdict,
  observationStatus,
  type SpecsExtension,
} from "./kinds/observation.js";
export { proposalVerdict } from "./kinds/proposal.js";
export { QUALIFICATION_KINDS } from "./kinds/qualification.js";
export { isQualified, phaseStatus } from "./kinds/qualification-rules.js";
export { runBreaches, runStatus } from "./kinds/run-status.js";
export { TASK_DOCUMENTS } from "./kinds/task-documents.js";
export { schemaNames } from "./schemas.js";
export { receiptDigest } from "./seal.js";
export { checkShape, parseDocument } from "./shape.js";
export { prepareReceiptsFolder } from "./store.js";
export { validateFile } from "./validate.js";
export type { Answer, VerifiedReceipt } from "./verify/model.js";
