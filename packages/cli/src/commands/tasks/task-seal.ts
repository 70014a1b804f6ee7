import { UsageError } from "@counterfoil/core/internal";
import { sealTasks } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict } from "./output.js";
import { ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: { ...ROOT_FLAG, task: { value: "ID", help: "One task" }, all: { help: "Every task" } },
  example: "task seal --root corpus --task keep-zero",
  run({ flags: { root, task, all } }) {
    if ((task === undefined) === !all) throw new UsageError("usage", "give either --task ID or --all");
    const sealed = sealTasks({ root, task });
    const { ok, written, findings } = sealed;
    const lines = [...written.map((path) => `  ${path}`), ...indented(findings)];
    return verdict(ok, sealed, `${ok ? "sealed" : "not all sealed"}; ${written.length} file(s) rewritten`, lines);
  },
});
