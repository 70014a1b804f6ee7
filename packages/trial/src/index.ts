export { type Comparison, compareRuns } from "./compare.js";
export type { TestResult } from "./reports/model.js";
export { DEFAULT_TIMEOUT_SECONDS, type TestOptions, type TestRun } from "./run-tests.js";
export { type Source, type SourceOptions, type TreeChange, withSource } from "./source.js";
export { DEFAULT_TEST_PATTERNS, isRunnerConfig, runnerSettings } from "./test-files.js";
export type { Applied } from "./trees/apply.js";
export type { Gap } from "./trees/working-tree.js";
export { pruneWorkspaces } from "./workspace/kept.js";
export { removeFolder } from "./workspace/sweep.js";
