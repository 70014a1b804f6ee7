// For the other packages. Only what index.ts exports is promised to users.
export * from "./index.js";
export { overlap } from "./mutant.js";
export { isCopied, isOwnCode } from "./own-code.js";
export { isProbed } from "./plan.js";
export { type Call, changeOf, narrowMutant, type Shape, valueMutants } from "./values.js";
export { type Switch, type Woven, withProbes, withSwitches } from "./weave.js";
