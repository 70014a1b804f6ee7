// For the other packages. Only what index.ts exports is promised to users.

export { isAssertionFailure } from "./failures.js";
export * from "./index.js";
export type { Results } from "./instrument.js";
export type { Outcome, TestRef, TestResult } from "./results.js";
export type { BuildCache } from "./runner.js";
export type { Anchor, CallLine, CallResult, Compound, Orders, Value } from "./serving/call-protocol.js";
export { serverFor, withoutCoverage } from "./serving/launching.js";
export { ANSWERS, type Answer, type Launch, type Request } from "./serving/protocol.js";
export { commandAt, environmentAt, isPackages, isProjectFile, LITTER, staleState, TOOLS } from "./surroundings.js";
export { buildCaches, hidesLoads, isCompiling } from "./traits.js";
