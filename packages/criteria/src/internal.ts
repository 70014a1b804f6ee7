// For the other packages. Only what index.ts exports is promised to users.

export { isPending, overlapOf } from "./formats/openspec/changes.js";
export * from "./index.js";
export type { Criterion } from "./model.js";
export { LINKS_FILE, pairOf, parseLinks, serializeLinks } from "./recorded/file.js";
export { type FollowedLink, linkMaker } from "./recorded/follow.js";
export { idOf, writtenTests } from "./tests.js";
