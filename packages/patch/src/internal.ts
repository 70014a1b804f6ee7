// For the other packages. Only what index.ts exports is promised to users.
export * from "./index.js";
export type { Hunk } from "./model.js";
