export { splitPatterns } from "./braces.js";
export { createMatcher, type Matcher } from "./matcher.js";
export { createScope, type Judgement, type Scope, type ScopeRules } from "./scope.js";
