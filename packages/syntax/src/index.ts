export { languageOf } from "./languages.js";
export { findTests, graftInlineTests, type TestDefinition } from "./tests.js";
