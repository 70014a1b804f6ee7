export { beginWork, endWork, workStatus } from "./open-work/begin.js";
export type { WatchOptions } from "./rules.js";
export { runCommand } from "./run-command.js";
export type { RunOptions } from "./run-options.js";
export { type UndoResult, undoReceipt } from "./undo/undo.js";
