// For the other packages. Only what index.ts exports is promised to users.

export { groupBy, memoize } from "./collections.js";
export { clearDraft, fillDraft, makeDrafts, replaceFile } from "./drafts.js";
export { couldNot, errorCode, isCounterfoilError, UsageError } from "./errors.js";
export { metadataCanMislead, readBounded } from "./files.js";
export { applying, type Limitation } from "./findings.js";
export * from "./index.js";
export { isJsonObject, jsonPointer } from "./json.js";
export { withLock } from "./lock.js";
export { ensureUserFolder, linkTarget, realLocation, relativeInside, userFolderPath } from "./paths.js";
export { pause } from "./pause.js";
export { inParallel } from "./pool.js";
export { makeScratchFolder, removeFolder } from "./scratch.js";
export { decodeText, encodeLike, encodingFault, plainText } from "./text.js";
export { closestName, commandLine, oneLine, printable, shortened } from "./wording.js";
