// For the other packages. Only what index.ts exports is promised to users.

export type { TestRef } from "@counterfoil/runners/internal";
export { altersHarness } from "./harness-edits.js";
export * from "./index.js";
export { runLimitations } from "./limitations.js";
export type { ObservedOnce } from "./mutants/once.js";
export type { Mutated, Replay } from "./mutants/surroundings.js";
export type { Observed, Worker } from "./mutants/worker.js";
export { pruneResults } from "./result-cache.js";
export { settleSandbox, settleSuite } from "./settings.js";
export type { TreeChange } from "./source.js";
export type { Suite, SuiteOptions } from "./suite.js";
export { DEFAULT_TIMEOUT_SECONDS, type TestOptions } from "./test-run.js";
export type { Applied } from "./trees/apply.js";
export type { Ancestor } from "./trees/history.js";
