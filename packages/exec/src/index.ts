export { type Confinement, type ConfineOptions, prepareConfinement } from "./confine.js";
export { type ExecuteOptions, type Execution, execute } from "./execute.js";
export { Git, type GitResult } from "./git.js";
export { findProgram } from "./programs.js";
export type { TraceEvent } from "./trace/events.js";
export { requireTracing } from "./trace/strace.js";
