import { fileURLToPath } from "node:url";
import { exportTasks } from "@counterfoil/benchmark";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict, withProgress } from "./output.js";
import { CLONE_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    format: { value: "FORMAT", required: true, help: "swe-bench or harbor" },
    out: { value: "PATH", required: true, help: "A JSON Lines file; for harbor, a folder that gets one for each task" },
    image: { value: "IMAGE", help: "For harbor, the image that each Dockerfile starts from" },
    ...CLONE_FLAG,
  },
  example: "task export --root corpus --format harbor --out harbor-tasks",
  async run({ flags: { root, out, dir, image, ...flags }, interruption }) {
    const format = oneOf("--format", flags.format, ["swe-bench", "harbor"]);
    // This file is built into dist/bin.
    const grader = fileURLToPath(new URL("..", import.meta.url));
    const options = { root, out, dir, image, format, grader, signal: interruption() };
    const result = await withProgress("tasks", (onProgress) => exportTasks({ ...options, onProgress }));
    const { exported, skipped, findings } = result;
    return verdict(skipped.length === 0, result, `${exported.length} task(s) written to ${out}`, [
      ...skipped.map(({ task_id, code, message }) => `  skipped ${task_id}: ${message} [${code}]`),
      ...indented(findings),
    ]);
  },
});
