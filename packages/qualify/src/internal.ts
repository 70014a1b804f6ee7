// For the other packages. Only what index.ts exports is promised to users.
export * from "./index.js";
export type { Workplace } from "./model.js";
export type { BothSides, Chosen } from "./repository/make.js";
export type { Portable } from "./repository/portable.js";
export type { MakingOptions } from "./repository/test-command.js";
export type { OpenTask, TaskFacts } from "./task-set.js";
