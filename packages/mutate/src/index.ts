export { applyMutant, type Mutant } from "./mutant.js";
export { orderMutants, planMutants } from "./plan.js";
