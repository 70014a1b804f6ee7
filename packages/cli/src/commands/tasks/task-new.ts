import { createTask } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict } from "./output.js";
import { MAKING_FLAGS, makingOptions } from "./task-flags.js";

const MAX_LISTED = 10;

export default defineCommand({
  flags: {
    "from-commit": { value: "REV", required: true, help: "The commit that fixes the bug" },
    id: { value: "ID", required: true, help: "The new task's id" },
    ...MAKING_FLAGS,
    prompt: { value: "FILE", help: "What an agent is told (default: the commit's message)" },
    control: { value: "PATCH", repeats: true, help: "A wrong solution, which the tests must catch" },
    category: { value: "NAME", help: "The kind of bug, for corpus readiness" },
  },
  wraps: "required",
  example: "task new --from-commit HEAD --root ../corpus --id keep-zero -- npm test",
  async run({ flags, command, interruption }) {
    const { id, prompt, category } = flags;
    const made = await createTask({
      ...makingOptions(flags),
      ...{ id, prompt, category, command },
      fromCommit: flags["from-commit"],
      controls: flags.control,
      signal: interruption(),
    });
    if (!made.ok) return verdict(false, made, "no task was made", indented(made.findings));
    const { fail_to_pass, pass_to_pass } = made.task;
    return verdict(true, made, `${id}: ${fail_to_pass.length} fail_to_pass, ${pass_to_pass.length} pass_to_pass`, [
      ...fail_to_pass.slice(0, MAX_LISTED).map((test) => `  fail_to_pass: ${test}`),
      ...indented(made.findings),
      `task written to ${made.path}`,
    ]);
  },
});
