export { createScope, type Scope, type ScopeRules } from "./scope.js";
