// For the other packages. Only what index.ts exports is promised to users.

export type { CapturedText } from "./capture.js";
export * from "./index.js";
export { privateMasker } from "./private-text.js";
