export { type CitationFinding, type CitingTest, Links } from "./citations/links.js";
export type { Criterion, Spec } from "./model.js";
export { maybeSpec, readSpec } from "./read.js";
