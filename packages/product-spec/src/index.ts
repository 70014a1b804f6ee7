export type { ProductSpecReading } from "./model.js";
export { type Outline, readOutline } from "./outline.js";
export { readProductSpec } from "./read.js";
