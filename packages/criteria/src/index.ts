export { type CitationFinding, type CitingTest, Links } from "./citations/links.js";
export { isPending, overlapOf } from "./formats/openspec/changes.js";
export { type Linked, linkTests } from "./link-tests.js";
export type { Criterion, Spec, Target } from "./model.js";
export { type Proposal, proposeTests } from "./ranking/propose.js";
export { maybeSpec, readSpec } from "./read.js";
export { LINKS_FILE, pairOf, parseLinks, type RecordedLink, serializeLinks } from "./recorded/file.js";
export { type FollowedLink, linkMaker } from "./recorded/follow.js";
export { idOf, type ProjectFiles, type WrittenTest, writtenTests } from "./tests.js";
