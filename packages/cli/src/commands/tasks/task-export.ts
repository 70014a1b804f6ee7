import { fileURLToPath } from "node:url";
import { exportTasks } from "@counterfoil/benchmark";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict, withProgress } from "./output.js";
import { CLONE_FLAG, QUALIFICATIONS_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    format: { value: "FORMAT", required: true, help: "swe-bench or harbor" },
    out: { value: "PATH", required: true, help: "A JSON Lines file; for harbor, a folder that gets one for each task" },
    image: { value: "IMAGE", help: "The image that each Dockerfile starts from (default: one with the task's tools)" },
    "grader-image": {
      value: "NAME",
      help: "For harbor, keep the grader in one image of this name, and not in each task",
    },
    ...QUALIFICATIONS_FLAG,
    ...CLONE_FLAG,
  },
  example: "task export --root corpus --format harbor --out harbor-tasks",
  async run({ flags: { root, out, dir, image, receipts, ...flags }, interruption }) {
    const format = oneOf("--format", flags.format, ["swe-bench", "harbor"]);
    // This file is built into dist/bin.
    const grader = fileURLToPath(new URL("..", import.meta.url));
    const options = {
      root,
      out,
      dir,
      image,
      receipts,
      format,
      grader,
      graderImage: flags["grader-image"],
      signal: interruption(),
    };
    const result = await withProgress("tasks", (onProgress) => exportTasks({ ...options, onProgress }));
    const { exported, skipped, findings, build } = result;
    const isWhole = skipped.every(({ code }) => code === "not_qualified" && exported.length > 0);
    return verdict(isWhole, result, `${exported.length} task(s) written to ${out}`, [
      ...skipped.map(({ task_id, code, message }) => `  skipped ${task_id}: ${message} [${code}]`),
      ...indented(findings),
      ...(build ? [`build the images with ${build}`] : []),
    ]);
  },
});
