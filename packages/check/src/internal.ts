// For the other packages. Only what index.ts exports is promised to users.

export { isAcceptableById } from "./codes.js";
export { type CheckedCommit, checkEach, type EachOptions } from "./each.js";
export * from "./index.js";
export { judgeChange } from "./judge-tests.js";
export { keepTree } from "./kept-trees.js";
export { causeWithId } from "./last-check.js";
export { type Suspects, suspectsIn } from "./suspects.js";
