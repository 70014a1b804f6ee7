export { parseConfig, readConfig } from "./config.js";
export * from "./generated/index.js";
export { runBreaches, runStatus } from "./kinds/run.js";
export { type Checked, checkShape, parseDocument, type Schema } from "./shape.js";
export { prepareReceiptsFolder, type WriteOptions, type WrittenReceipt, writeReceipt } from "./store.js";
