export { DEFAULT_TEST_PATTERNS, isRunnerConfig, runnerSettings, type TestResult } from "@counterfoil/runners/internal";
export { alignTests } from "./align.js";
export { type Comparison, compareRuns } from "./compare.js";
export { ResultIndex } from "./result-index.js";
export { type Source, type SourceOptions, withSource } from "./source.js";
export type { TestRun } from "./test-run.js";
export { pruneWorkspaces } from "./workspace/build-caches.js";
