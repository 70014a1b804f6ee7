export {
  type AssuranceReviewAnnotation,
  type AttemptReceipt,
  type CheckReceipt,
  type Config,
  type ObservationReceipt,
  type ProposalReceipt,
  type QualificationReceipt,
  type RunReceipt,
  runReceiptSchema,
} from "./generated/index.js";
export { loadPublicKey, loadSigningKey, type PublicKey, type SigningKey, writeKeyPair } from "./keys.js";
export type { DocumentKind } from "./kinds/kind.js";
export { schemaText } from "./schemas.js";
export { type WriteOptions, type WrittenReceipt, writeReceipt } from "./store.js";
export { type ValidateOptions, type Validation, validateDocument } from "./validate.js";
export type { Verification, VerifyOptions } from "./verify/model.js";
export { verifyReceipts } from "./verify/verify.js";
