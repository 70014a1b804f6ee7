// For the other packages. Only what index.ts exports is promised to users.

export { AGENTS } from "./agents.js";
export { diagnose } from "./doctor.js";
export * from "./index.js";
export { installHooks, uninstallHooks } from "./install.js";
export { uninstallGitHook } from "./setup/git-hook.js";
