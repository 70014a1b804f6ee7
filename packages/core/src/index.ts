export { canonicalJson, sha256Hex } from "./digest.js";
export { CounterfoilError } from "./errors.js";
export { type Finding, hasErrors } from "./findings.js";
export { type ParsedJson, parseJson } from "./json.js";
export { resolveInside } from "./paths.js";
