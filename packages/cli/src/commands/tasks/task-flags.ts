import { parseShard } from "@counterfoil/qualify";
import { positiveInteger, positiveNumber } from "../../frame/arguments.js";
import type { Flags, FlagValues } from "../../frame/command.js";
import { SANDBOX_FLAGS } from "../confine-flags.js";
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

export const QUALIFICATIONS_FLAG = {
  receipts: {
    value: "DIR",
    help: "A receipts folder whose qualifications count beside the corpus's (default: receipts)",
  },
} as const satisfies Flags;

export const BATCH_FLAGS = {
  shard: { value: "I/N", help: "Do only part I of N, counting from 1; auto/N takes I from the CI or cluster job" },
  jobs: { value: "N", help: "How many tasks to run at once (default: one for each core)" },
} as const satisfies Flags;

export function batchOptions({ shard, jobs }: FlagValues<typeof BATCH_FLAGS>) {
  return { shard: shard === undefined ? undefined : parseShard(shard), jobs: positiveInteger("jobs", jobs) };
}

const { setup, junit, tests, timeout } = TRIAL_FLAGS;

export const MAKING_FLAGS = {
  ...DIR_FLAG,
  ...ROOT_FLAG,
  setup,
  junit,
  tests,
  timeout,
  "allow-write": SANDBOX_FLAGS["allow-write"],
} as const satisfies Flags;

export function makingOptions({ root, dir, setup, junit, tests, timeout, ...flags }: FlagValues<typeof MAKING_FLAGS>) {
  const patterns = { junit: patternsOf(junit), tests: patternsOf(tests) };
  return {
    root,
    dir,
    setup,
    allowWrite: flags["allow-write"],
    ...patterns,
    timeout: positiveNumber("timeout", timeout),
  };
}
