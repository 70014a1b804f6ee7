// For the other packages. Only what index.ts exports is promised to users.

export type { Calls } from "./calls.js";
export { isConstant, isLogging } from "./idioms.js";
export { importName, importsFile } from "./imports.js";
export * from "./index.js";
export type { ErrorSink } from "./language.js";
export { familyOf } from "./languages.js";
export {
  type Alteration,
  type Edit,
  givenAt,
  type Insertion,
  type MutantKind,
  type Pieces,
  type Simple,
  type Site,
  type Step,
} from "./mutation.js";
export { becomes, quoted, quotedPair } from "./quoting.js";
export { type Defined, definitionsOf } from "./reported.js";
export {
  argumentsOf,
  bare,
  consequenceOf,
  coreOf,
  functionAround,
  isDocstring,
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
export { stringPieces } from "./strings.js";
