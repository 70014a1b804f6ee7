export type { Agent } from "./agents.js";
export { answerHook, type HookAnswer } from "./answer.js";
export type { SettingsEdit } from "./save.js";
export { installGitHook } from "./setup/git-hook.js";
export { type Initialised, initProject } from "./setup/init.js";
export { installWorkflow } from "./setup/workflow.js";
