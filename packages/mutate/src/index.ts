export { applyEdits, applyMutant, type Mutant, type MutantKind } from "./mutant.js";
export { isCopied, isOwnCode } from "./own-code.js";
export { orderMutants, planMutants } from "./plan.js";
export { type Branch, branchesIn, tripwireFor, withTripwire } from "./tripwire.js";
export { definitionsIn, type ProductCode, type Unit, Units } from "./units.js";
