export { type ExecuteOptions, type Execution, execute } from "./execute.js";
