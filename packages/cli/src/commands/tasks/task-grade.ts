import { readBounded } from "@counterfoil/core";
import { gradePatch } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { CONFINE_FLAGS, confineOptions } from "../confine-flags.js";
import { indented, verdict } from "./output.js";
import { CLONE_FLAG, ROOT_FLAG, TASK_FLAG } from "./task-flags.js";

const MAX_PATCH_BYTES = 64 * 1024 * 1024;

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    ...TASK_FLAG,
    patch: { value: "FILE", required: true, help: "The solution, as a unified diff; - reads stdin" },
    ...CLONE_FLAG,
    ...CONFINE_FLAGS,
  },
  example: "task grade --root corpus --task keep-zero --patch agent.patch",
  async run({ flags, interruption }) {
    const { root, task, dir } = flags;
    const patch = readBounded(flags.patch === "-" ? 0 : flags.patch, MAX_PATCH_BYTES);
    const grade = await gradePatch({ root, task, dir, patch, ...confineOptions(flags), signal: interruption() });
    return verdict(grade.resolved, grade, `${task}: ${grade.resolved ? `resolved; ${grade.detail}` : "not resolved"}`, [
      ...indented(grade.findings),
      ...grade.restored.map((path) => `  undone before grading: ${path}`),
      ...(grade.resolved ? grade.limitations.map(({ message }) => `  note: ${message}`) : []),
    ]);
  },
});
