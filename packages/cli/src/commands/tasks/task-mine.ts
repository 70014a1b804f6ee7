import { mineOnSlurm } from "@counterfoil/benchmark";
import { groupBy } from "@counterfoil/core/internal";
import { mineTasks } from "@counterfoil/qualify";
import { positiveInteger } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";
import { withProgress } from "./output.js";
import { SLURM_FLAGS, slurmNote, slurmOptions, unitOf } from "./slurm-flags.js";
import { BATCH_FLAGS, batchOptions, MAKING_FLAGS, makingOptions } from "./task-flags.js";

export default defineCommand({
  operands: ["RANGE"],
  flags: {
    ...MAKING_FLAGS,
    limit: { value: "N", help: "Stop at this many tasks, from the newest commit back" },
    ...BATCH_FLAGS,
    ...SLURM_FLAGS,
    fresh: { help: "Try again the commits that an earlier run skipped" },
  },
  wraps: "optional",
  example: "task mine v1.0..main --dir project --root corpus",
  async run({ flags, operands: [range], command, interruption }) {
    const options = { ...makingOptions(flags), ...batchOptions(flags), range, command, fresh: flags.fresh };
    const limit = positiveInteger("limit", flags.limit);
    const slurm = slurmOptions(flags);
    const mined = await withProgress(unitOf(slurm, "commits"), (onProgress) => {
      const all = { ...options, limit, onProgress, signal: interruption() };
      return slurm ? mineOnSlurm(all, slurm) : mineTasks(all);
    });
    const { made, skipped, resumed } = mined;
    const isStuck =
      made.length === 0 && skipped.some(({ code }) => /^(launch_failed|setup_failed|no_test_command)$/.test(code));
    const reasons = [...groupBy(skipped, ({ code }) => code)].map(
      ([code, own]) => `  skipped ${own.length} as ${code}, such as ${own[0]?.commit.slice(0, 12)}: ${own[0]?.message}`,
    );
    return {
      exit: isStuck ? EXIT.noVerdict : EXIT.ok,
      json: mined,
      ...slurmNote(slurm),
      stdout: [
        `[${isStuck ? "UNKNOWN" : "OK"}] ${made.length} task(s) from ${made.length + skipped.length} commit(s)`,
        ...made.map((id) => `  made ${id}`),
        ...reasons,
        ...(resumed > 0 ? [`  an earlier run had settled ${resumed}; --fresh tries its skipped commits again`] : []),
      ],
    };
  },
});
