// Generated from schemas/ by scripts/generate.mjs. Do not edit.
export { type Config, configSchema } from "./config.v1.js";
export { type RunReceipt, runReceiptSchema } from "./run.v1.js";
