// For the other packages. Only what index.ts exports is promised to users.
export * from "./index.js";
export type { Criterion, ProductSpec } from "./model.js";
export type { Line, OutlineSection } from "./outline.js";
