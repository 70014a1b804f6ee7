export { prepareConfinement } from "./confine.js";
export type { Confinement, ConfineOptions, SandboxOptions } from "./confinement.js";
export { type ExecuteOptions, type Execution, execute } from "./execute.js";
export { Git } from "./git.js";
export { prepareSandbox } from "./sandbox/sandboxed.js";
