export { type Checkout, type CheckoutOptions, checkoutTask } from "./checkout.js";
export { CORPUS_KINDS } from "./corpus/kinds.js";
export { type Merged, type MergeOptions, mergeReceipts } from "./corpus/merge.js";
export { type Sealed, type SealOptions, sealTasks } from "./corpus/seal.js";
export { type CorpusReport, validateCorpus } from "./corpus/validate.js";
export { type Grade, type GradeOptions, gradePatch } from "./grade.js";
export {
  type CorpusResult,
  type QualifyCorpusOptions,
  type QualifyTaskOptions,
  qualifyCorpus,
  qualifyTask,
  type TaskResult,
} from "./qualify.js";
export { createTask, type NewTask, type NewTaskOptions } from "./repository/create.js";
export { parseShard, type Shard } from "./shard.js";
