export { AGENTS, type Agent } from "./agents.js";
export { answerHook, type HookAnswer } from "./answer.js";
export { diagnose } from "./doctor.js";
export type { Diagnosis } from "./doctor-check.js";
export { installHooks, uninstallHooks } from "./install.js";
export type { SettingsEdit } from "./save.js";
export { installGitHook, uninstallGitHook } from "./setup/git-hook.js";
export { type Initialised, initProject } from "./setup/init.js";
export { installWorkflow } from "./setup/workflow.js";
