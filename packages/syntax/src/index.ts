export type { Calls } from "./calls.js";
export { isConstant, isLogging } from "./idioms.js";
export { importName, importsFile } from "./imports.js";
export { type ErrorSink, type Language, languageAt } from "./language.js";
export { languageFor, languageOf } from "./languages.js";
export { type Literal, literalOf } from "./literals.js";
export {
  type Alteration,
  type Edit,
  givenAt,
  type Insertion,
  type MutantKind,
  type Pieces,
  quoted,
  type Simple,
  type Site,
  type Step,
} from "./mutation.js";
export type { Kind, SyntaxNode } from "./node.js";
export { type Defined, definitionsOf } from "./reported.js";
export {
  argumentsOf,
  bare,
  conditionOf,
  consequenceOf,
  coreOf,
  functionAround,
  isDocstring,
  nameOf,
  namesIn,
  operatorOf,
  ownerOf,
  parametersOf,
  receiverOf,
  resultsOf,
  sidesOf,
  statementsOf,
  valuesOf,
} from "./shapes.js";
export { parseShell, parseSource, type SourceFile } from "./source-file.js";
export { stringPieces } from "./strings.js";
export { findTests, graftInlineTests, type TestDefinition } from "./tests.js";
export { signatureOf } from "./tokens.js";
