export { Links } from "./citations/links.js";
export { type Linked, linkTests } from "./link-tests.js";
export type { Spec, Target } from "./model.js";
export { type Proposal, proposeTests } from "./ranking/propose.js";
export { maybeSpec, readSpec } from "./read.js";
export type { RecordedLink } from "./recorded/file.js";
export type { ProjectFiles } from "./tests.js";
