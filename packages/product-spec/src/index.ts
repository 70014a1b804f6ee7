export type { Criterion, ProductSpec, ProductSpecReading, ProductSpecSection } from "./model.js";
export { type Fence, type Line, type Outline, type OutlineSection, readOutline } from "./outline.js";
export { readProductSpec } from "./read.js";
