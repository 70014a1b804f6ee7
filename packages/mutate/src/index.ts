export type { MutantKind } from "@counterfoil/syntax";
export { applyMutant, type Mutant, overlap } from "./mutant.js";
export { isCopied, isOwnCode } from "./own-code.js";
export { isProbed, orderMutants, planMutants } from "./plan.js";
export { type Call, changeOf, narrowMutant, type Shape, valueMutants } from "./values.js";
export { type Switch, type Woven, withProbes, withSwitches } from "./weave.js";
