// For the other packages. Only what index.ts exports is promised to users.

export { splitPatterns } from "./braces.js";
export * from "./index.js";
export { createMatcher, type Matcher } from "./matcher.js";
