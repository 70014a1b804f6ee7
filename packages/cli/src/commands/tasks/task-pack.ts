import { packTasks } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict } from "./output.js";
import { CLONE_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: { ...ROOT_FLAG, ...CLONE_FLAG },
  example: "task pack --root corpus",
  async run({ flags: { root, dir }, interruption }) {
    const result = await packTasks({ root, dir, signal: interruption() });
    return verdict(result.ok, result, `${result.packed.length} task(s) need no clone`, indented(result.findings));
  },
});
