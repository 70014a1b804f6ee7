export { prepareConfinement } from "./confine.js";
export type { Confinement, ConfineOptions, SandboxOptions } from "./confinement.js";
export { type ExecuteOptions, type Execution, execute } from "./execute.js";
export { Git, type GitResult } from "./git.js";
export { findProgram } from "./programs.js";
export { canOverlay } from "./sandbox/mount-table.js";
export { canCopyUp } from "./sandbox/overlay.js";
export type { SandboxKind, View, Writes } from "./sandbox/sandbox.js";
export {
  executeSandboxed,
  prepareSandbox,
  SANDBOX_ADVICE,
  sandboxKind,
  sandboxLimitations,
} from "./sandbox/sandboxed.js";
export type { TraceEvent } from "./trace/events.js";
export { requireTracing } from "./trace/strace.js";
