// For the other packages. Only what index.ts exports is promised to users.

export { type Behaviour, obstacleToCalls } from "./behaviour/compare.js";
export { type Difference, sentenceOf } from "./behaviour/difference.js";
export type { OwnCall } from "./behaviour/own-calls.js";
export { inTurns, LANES } from "./budget.js";
export type { Texts } from "./code.js";
export * from "./index.js";
export { isCaught, isMissed, keyOf, type Outcome, type Result } from "./outcome.js";
export type { Proof } from "./plain.js";
export { MAX_STATIC, type Planting } from "./planting.js";
export type { Side } from "./side.js";
export type { Subject } from "./subject.js";
