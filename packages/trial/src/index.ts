export {
  DEFAULT_TEST_PATTERNS,
  isRunnerConfig,
  runnerSettings,
  type TestRef,
  type TestResult,
} from "@counterfoil/runners";
export { alignTests } from "./align.js";
export { type Comparison, compareRuns } from "./compare.js";
export { altersHarness } from "./harness-edits.js";
export { runLimitations } from "./limitations.js";
export type { ObservedOnce } from "./mutants/once.js";
export type { Mutated, Replay } from "./mutants/surroundings.js";
export type { Observed, Worker } from "./mutants/worker.js";
export type { Steadiness } from "./reruns.js";
export { pruneResults } from "./result-cache.js";
export { ResultIndex } from "./result-index.js";
export { settleSandbox, settleSuite } from "./settings.js";
export { type Source, type SourceOptions, type TreeChange, withSource } from "./source.js";
export type { Suite, SuiteOptions, SuiteRunOptions } from "./suite.js";
export { DEFAULT_TIMEOUT_SECONDS, type TestOptions, type TestRun } from "./test-run.js";
export type { Applied } from "./trees/apply.js";
export type { Gap } from "./trees/working-tree.js";
export { pruneWorkspaces } from "./workspace/build-caches.js";
