// For the other packages. Only what index.ts exports is promised to users.
export * from "./index.js";
export { findProgram, systemProgram } from "./programs.js";
export { canOverlay } from "./sandbox/mount-table.js";
export { canCopyUp } from "./sandbox/overlay.js";
export type { SandboxKind, View, Writes } from "./sandbox/sandbox.js";
export { executeSandboxed, SANDBOX_ADVICE, sandboxKind, sandboxLimitations } from "./sandbox/sandboxed.js";
export type { TraceEvent } from "./trace/events.js";
export { requireTracing } from "./trace/strace.js";
