export { languageOf } from "./languages.js";
export { type Literal, literalOf } from "./literals.js";
export type { Kind, SyntaxNode } from "./node.js";
export { type Defined, definitionsOf } from "./reported.js";
export {
  argumentsOf,
  bare,
  conditionOf,
  consequenceOf,
  functionAround,
  nameOf,
  namesIn,
  operatorOf,
  parametersOf,
  receiverOf,
  resultsOf,
  sidesOf,
  statementsOf,
} from "./shapes.js";
export { parseShell, parseSource, type SourceFile } from "./source-file.js";
export { findTests, graftInlineTests, type TestDefinition } from "./tests.js";
export { signatureOf } from "./tokens.js";
