export { type Checkout, type CheckoutOptions, checkoutTask } from "./checkout.js";
export { CORPUS_KINDS } from "./corpus/kinds.js";
export { type ListedTask, type ListOptions, listTasks } from "./corpus/list.js";
export { type Merged, type MergeOptions, mergeReceipts } from "./corpus/merge.js";
export { type Sealed, type SealOptions, sealTasks } from "./corpus/seal.js";
export { type CorpusReport, validateCorpus } from "./corpus/validate.js";
export { type Grade, type GradeOptions, gradeCheckout, gradePatch } from "./grade.js";
export {
  type CorpusResult,
  type QualifyCorpusOptions,
  type QualifyTaskOptions,
  qualifyCorpus,
  qualifyTask,
  type TaskResult,
} from "./qualify.js";
export { createTask, type NewTask, type NewTaskOptions } from "./repository/create.js";
export { pruneEnvironments } from "./repository/environments.js";
export { createTaskFromPatches, type PatchTaskOptions } from "./repository/from-patches.js";
export { commitsToMine, type Mined, type MineOptions, mineTasks } from "./repository/mine.js";
export { type Packed, type PackOptions, packTasks } from "./repository/pack.js";
export { isInShard, parseShard, type Shard } from "./shard.js";
export { type TaskSet, type TaskSetOptions, withTasks } from "./task-set.js";
