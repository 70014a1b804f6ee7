import { parseShard } from "@counterfoil/qualify";
import { positiveInteger, positiveNumber } from "../../frame/arguments.js";
import type { Flags, FlagValues } from "../../frame/command.js";
import { TRIAL_FLAGS } from "../gate/trial-flags.js";
import { DIR_FLAG, patternsOf } from "../shared-flags.js";

export const ROOT_FLAG = {
  root: { value: "CORPUS", required: true, help: "The corpus's folder" },
} as const satisfies Flags;

export const TASK_FLAG = {
  task: { value: "ID", required: true, help: "The task" },
} as const satisfies Flags;

export const CLONE_FLAG = {
  dir: { value: "DIR", help: "Another clone of the task's repository" },
} as const satisfies Flags;

export const BATCH_FLAGS = {
  shard: { value: "I/N", help: "Do only part I of N, counting from 1; auto/N takes I from the CI or cluster job" },
  jobs: { value: "N", help: "How many tasks to run at once (default: one for each core)" },
} as const satisfies Flags;

export function batchOptions({ shard, jobs }: FlagValues<typeof BATCH_FLAGS>) {
  return { shard: shard === undefined ? undefined : parseShard(shard), jobs: positiveInteger("jobs", jobs) };
}

const { setup, junit, tests, timeout } = TRIAL_FLAGS;

export const MAKING_FLAGS = { ...DIR_FLAG, ...ROOT_FLAG, setup, junit, tests, timeout } as const satisfies Flags;

export function makingOptions({ root, dir, setup, junit, tests, timeout }: FlagValues<typeof MAKING_FLAGS>) {
  const patterns = { junit: patternsOf(junit), tests: patternsOf(tests) };
  return { root, dir, setup, ...patterns, timeout: positiveNumber("timeout", timeout) };
}
