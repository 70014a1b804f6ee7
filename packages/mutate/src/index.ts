export { applyMutant, type Mutant, type MutantKind } from "./mutant.js";
export { orderMutants, planMutants } from "./plan.js";
export { withTripwire } from "./tripwire.js";
