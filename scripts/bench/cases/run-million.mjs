import { join } from "node:path";
import { cli, compare, figure, peakMiB } from "../harness.mjs";
import { buildTree, clearCache, EDIT_ONE_FILE } from "../trees.mjs";

export default function (scratch) {
  const argv = cli("run", "--out", join(scratch, "receipts"), ...EDIT_ONE_FILE);
  const trees = [1_000_000, 100_000].map((files) => buildTree(join(scratch, String(files)), files));
  for (const [state, before] of [["no cache", clearCache], ["warm"]]) {
    const [million, tenth] = trees.map((cwd) => ({ argv, cwd, before }));
    compare(`time at 1,000,000 files / at 100,000, ${state}`, million, tenth, { atMost: 10, runs: 3 });
    const [large, small] = [million, tenth].map(peakMiB);
    const detail = `${large.toFixed(0)} MiB against ${small.toFixed(0)} MiB`;
    figure(`memory at 1,000,000 files / at 100,000, ${state}`, large / small, "×", { atMost: 10, detail });
  }
}
