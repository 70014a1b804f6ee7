import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../lib/workspace.mjs";
import { cli, compare, NODE_START, writeFiles } from "../harness.mjs";

const EXAMPLE = join(root, "packages/assurance/assets/spec-starter/assurance/example.assurance-spec.md");
const OBLIGATIONS = /(?<=```assurancespec-obligations\n)[\s\S]*?(?=\n```)/;

/** The example spec, with `count` designed obligations that each depend on the next. */
function chainOf(count) {
  return readFileSync(EXAMPLE, "utf8").replace(OBLIGATIONS, (json) => {
    const [model] = JSON.parse(json);
    const link = (_, at) => ({ ...model, id: `AO-${at}`, dependency_refs: at + 1 < count ? [`AO-${at + 1}`] : [] });
    return JSON.stringify(Array.from({ length: count }, link), null, 2);
  });
}

export default function (cwd) {
  const file = (count) => `${count}.assurance-spec.md`;
  const task = (command, count) => ({ cwd, argv: cli("spec", command, file(count), "--json") });
  for (const count of [180, 1000, 5000]) writeFiles(cwd, { [file(count)]: chainOf(count) });

  const size = Math.round(chainOf(180).length / 1000);
  compare(`spec validate, ${size} KB / node -e ""`, task("validate", 180), NODE_START, { atMost: 4 });
  for (const command of ["validate", "graph", "checklist"]) {
    compare(`spec ${command}, a chain of 5,000 obligations / of 1,000`, task(command, 5000), task(command, 1000), {
      atMost: 5,
      runs: 7,
    });
  }
}
