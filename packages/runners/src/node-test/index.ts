import { pathToFileURL } from "node:url";
import { scriptPath } from "../assets.js";
import type { Runner } from "../runner.js";
import { restate } from "../selection.js";
import { readText } from "../tree.js";

const SCRIPT = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}";
const TEST_FILE = /(^|\/)(test\/.*|test|test-[^/]*|[^/]*[-_.]test)\.[cm]?js$/;
const FILES_READ = 20;

export const nodeTest: Runner = {
  name: "node-test",
  title: "`node --test`",
  starts: /^(node|tsx) (.* )?--test( |$)/,
  async detect(tree) {
    for (const path of tree.paths.filter((each) => TEST_FILE.test(each)).slice(0, FILES_READ)) {
      if (/["']node:test["']/.test(await readText(tree, path))) {
        return { command: ["node", "--test"], because: `${path} uses node:test` };
      }
    }
    return undefined;
  },
  testPatterns: [`**/{test,test-*,*-test,*_test}.${SCRIPT}`],
  config: [{ pattern: "**/node.config.json" }],
  outerEnv: /^NODE_TEST_CONTEXT$/,
  hooks: { shim: { program: "node", script: "node-shim.sh" } },
  selects: true,
  serves: "node-test-server.mjs",
  // Node runs every group to look for a name, but a subtest only if its parent has that name.
  select: (selection, run) =>
    restate(selection, run, /\.[cm]?[jt]sx?$/, (list, defined) => {
      const isParent = (names: string[], outer: string[]) => outer.every((name, at) => name === names[at]);
      return list?.map((names) => defined.find((outer) => isParent(names, outer)) ?? names) ?? null;
    }),
  prepare: async () => ({
    env: { COUNTERFOIL_NODE_REPORTER: pathToFileURL(scriptPath("node-test-reporter.mjs")).href },
  }),
};
