export { formatPatch } from "./format.js";
export { type FilePatch, touchedPaths } from "./model.js";
export { unsafePathReason } from "./names.js";
export { type ParsedPatch, parsePatch } from "./parse.js";
