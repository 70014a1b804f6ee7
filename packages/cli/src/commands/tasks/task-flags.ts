import type { Flags } from "../../frame/command.js";

export const ROOT_FLAG = {
  root: { value: "CORPUS", required: true, help: "The corpus's folder" },
} as const satisfies Flags;

export const TASK_FLAG = {
  task: { value: "ID", required: true, help: "The task" },
} as const satisfies Flags;

export const CLONE_FLAG = {
  dir: { value: "DIR", help: "Another clone of the task's repository" },
} as const satisfies Flags;
