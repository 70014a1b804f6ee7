export { formatPatch } from "./format.js";
export { type FilePatch, type Hunk, touchedPaths } from "./model.js";
export { unsafePathReason } from "./names.js";
export { type ParsedPatch, parsePatch } from "./parse.js";
