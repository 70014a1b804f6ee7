export { parseConfig, readConfig, receiptsFolderFor } from "./config.js";
export { documentCodes } from "./document-codes.js";
export * from "./generated/index.js";
export { loadPublicKey, loadSigningKey, type PublicKey, type SigningKey, writeKeyPair } from "./keys.js";
export { attemptStatus } from "./kinds/attempt.js";
export {
  type BehaviourExtension,
  type Cause,
  checkBreaches,
  checkStatus,
  type DiffExtension,
  type EditedTestsExtension,
  type ExperimentsExtension,
  needsReview,
} from "./kinds/check.js";
export type { DocumentKind, Fault, Source, SourceMatch } from "./kinds/kind.js";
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
export { schemaNames, schemaText } from "./schemas.js";
export { receiptDigest } from "./seal.js";
export { type Checked, checkShape, parseDocument, type Schema } from "./shape.js";
export { prepareReceiptsFolder, type WriteOptions, type WrittenReceipt, writeReceipt } from "./store.js";
export { type ValidateOptions, type Validation, validateDocument, validateFile } from "./validate.js";
export type { Answer, Question, RecordFinding, Verification, VerifiedReceipt, VerifyOptions } from "./verify/model.js";
export { verifyReceipts } from "./verify/verify.js";
