export { pruneSnapshotCache } from "./cache.js";
export { decodeSnapshot, encodeSnapshot } from "./codec.js";
export { type Change, type DiffOptions, diffSnapshots, type Noted, type SnapshotDiff } from "./diff.js";
export { type Entry, readEntry, snapshotFiles } from "./entries.js";
export { hardLinkFindings } from "./hard-links.js";
export { type Snapshot, skippedFolders, type Unseen } from "./model.js";
export { type SnapshotOptions, takeSnapshot, treeDigest } from "./take.js";
export { hasIgnoreRules, listTrackedIgnored, movedTrackedIgnored, type TrackedIgnored } from "./tracked-ignored.js";
