// For the other packages. Only what index.ts exports is promised to users.

export { pruneSnapshotCache } from "./cache.js";
export { decodeSnapshot, encodeSnapshot } from "./codec.js";
export type { Change } from "./diff.js";
export { type Entry, readEntry, snapshotFiles, snapshotFolders } from "./entries.js";
export { handsDownList, readAttributes, writeAttributes } from "./extended-attributes.js";
export { hardLinkFindings } from "./hard-links.js";
export * from "./index.js";
export { skippedFolders, type Unseen } from "./model.js";
export { treeDigest } from "./take.js";
export { hasIgnoreRules, listTrackedIgnored, movedTrackedIgnored, type TrackedIgnored } from "./tracked-ignored.js";
