export * from "./generated/index.js";
export { type Checked, checkShape, parseDocument, type Schema } from "./shape.js";
