import { importTasks } from "@counterfoil/benchmark";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict, withProgress } from "./output.js";
import { BATCH_FLAGS, batchOptions, MAKING_FLAGS, makingOptions } from "./task-flags.js";

export default defineCommand({
  operands: ["FILE"],
  flags: { ...MAKING_FLAGS, ...BATCH_FLAGS },
  wraps: "optional",
  example: "task import instances.jsonl --dir project --root corpus",
  async run({ flags, operands: [file], command, interruption }) {
    const options = { ...makingOptions(flags), ...batchOptions(flags), file, command, signal: interruption() };
    const imported = await withProgress("instances", (onProgress) => importTasks({ ...options, onProgress }));
    const { made, skipped, findings } = imported;
    const isUsable = made.length > 0 || skipped.length === 0 || skipped.some(({ code }) => code === "task_exists");
    return verdict(isUsable, imported, `${made.length} task(s) from ${made.length + skipped.length} instance(s)`, [
      ...skipped.map(({ instance_id, code, message }) => `  skipped ${instance_id}: ${message} [${code}]`),
      ...indented(findings),
    ]);
  },
});
