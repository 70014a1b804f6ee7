import { join } from "node:path";
import { cli, compare, shell } from "../harness.mjs";
import { buildTree } from "../trees.mjs";

export default function (scratch) {
  const cwd = buildTree(join(scratch, "small"), 10);
  const source = buildTree(join(scratch, "source"), 5000);
  const run = (flags, command) => ({ argv: cli("run", "--out", "../receipts", ...flags, "--", ...command), cwd });
  compare("run --confine of a command that does nothing / plain run", run(["--confine"], ["true"]), run([], ["true"]));
  const copy = shell(`cp -r ${source} copy && rm -r copy`);
  compare("run --trace, copying and removing 5,000 files / plain run", run(["--trace"], copy), run([], copy), {
    runs: 5,
  });
}
