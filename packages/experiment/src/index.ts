export { LANES } from "./budget.js";
export type { Texts } from "./code.js";
export { type Counts, type Experiment, type ExperimentOptions, withExperiment } from "./experiment.js";
export { isCaught, isMissed, keyOf, type Outcome, type Result } from "./outcome.js";
export type { Proof } from "./plain.js";
export { MAX_STATIC, type Planting } from "./planting.js";
export type { Side } from "./side.js";
export type { Subject } from "./subject.js";
