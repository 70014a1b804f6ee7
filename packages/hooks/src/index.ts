export { AGENTS, type Agent } from "./agents.js";
export { answerHook, type HookAnswer } from "./answer.js";
export { type Diagnosis, diagnose } from "./doctor.js";
export { installHooks, type SettingsEdit, uninstallHooks } from "./install.js";
