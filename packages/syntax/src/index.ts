export { type Language, languageAt } from "./language.js";
export { languageFor, languageOf } from "./languages.js";
export { type Literal, literalOf } from "./literals.js";
export type { SyntaxNode } from "./node.js";
export { conditionOf, nameOf } from "./shapes.js";
export { parseShell, parseSource, type SourceFile } from "./source-file.js";
export { findTests, graftInlineTests, type TestDefinition } from "./tests.js";
export { signatureOf } from "./tokens.js";
