export { canonicalJson, sha256Hex } from "./digest.js";
export { CounterfoilError, couldNot, errorCode, isCounterfoilError, UsageError } from "./errors.js";
export { readBounded } from "./files.js";
export { type Finding, hasErrors, type Limitation } from "./findings.js";
export { isJsonObject, jsonPointer, type ParsedJson, parseJson } from "./json.js";
export { withLock } from "./lock.js";
export { ensureUserFolder, realLocation, relativeInside, resolveInside, userFolderPath } from "./paths.js";
export { decodeText } from "./text.js";
export { closestName, commandLine, printable } from "./wording.js";
