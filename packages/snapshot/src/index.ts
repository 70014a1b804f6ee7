export { type DiffOptions, diffSnapshots, type SnapshotDiff } from "./diff.js";
export type { Snapshot } from "./model.js";
export { type SnapshotOptions, takeSnapshot } from "./take.js";
