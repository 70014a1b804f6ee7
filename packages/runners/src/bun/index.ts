import type { Runner } from "../runner.js";
import { readText } from "../tree.js";

const TEST_FILE = /[._](test|spec)\.[cm]?[jt]sx?$/;
const FILES_READ = 20;

export const bun: Runner = {
  name: "bun",
  title: "`bun test`",
  starts: /^bun (-\S+ )*test( |$)/,
  async detect(tree) {
    for (const path of tree.paths.filter((each) => TEST_FILE.test(each)).slice(0, FILES_READ)) {
      if (/["']bun:test["']/.test(await readText(tree, path)))
        return { command: ["bun", "test"], because: `${path} uses bun:test` };
    }
    return undefined;
  },
  config: [{ pattern: "**/bunfig.toml" }],
  hooks: { shim: { program: "bun", script: "bun-shim.sh" } },
  selects: true,
  hidesLoads: true,
};
