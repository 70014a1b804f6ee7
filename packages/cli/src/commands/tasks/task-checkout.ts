import { checkoutTask } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict } from "./output.js";
import { CLONE_FLAG, ROOT_FLAG, TASK_FLAG } from "./task-flags.js";

export default defineCommand({
  operands: ["FOLDER?"],
  flags: {
    ...ROOT_FLAG,
    ...TASK_FLAG,
    out: {
      value: "FOLDER",
      help: "A new or empty folder, which you may also give as the argument (default: the task's alias)",
    },
    ...CLONE_FLAG,
  },
  example: "task checkout --root corpus --task keep-zero --out work",
  async run({ flags: { root, task, out, dir }, operands: [folder], interruption }) {
    const result = await checkoutTask({ root, task, dir, out: out ?? folder, signal: interruption() });
    if (!result.ok) return verdict(false, result, `${task} was refused`, indented(result.findings));
    return verdict(true, result, `${task} is in ${result.dir}; the prompt is ${result.prompt}`);
  },
});
