// Generated from schemas/ by scripts/generate.mjs. Do not edit.
export { type Config, configSchema } from "./config.v1.js";
