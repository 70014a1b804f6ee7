import { runShard } from "@counterfoil/benchmark";
import { UsageError } from "@counterfoil/core/internal";
import { defineCommand, EXIT } from "../../frame/command.js";

export default defineCommand({
  operands: ["JOB"],
  flags: {},
  example: "corpus shard corpus/.slurm/counterfoil-0123456789ab",
  async run({ operands: [folder], interruption }) {
    const index = Number(process.env.SLURM_ARRAY_TASK_ID);
    if (!(index >= 1)) throw new UsageError("usage", "this runs inside an array job that --slurm has sent");
    await runShard(folder, index, interruption());
    return { exit: EXIT.ok, json: { shard: index }, stdout: [`shard ${index} has left its answer`] };
  },
});
