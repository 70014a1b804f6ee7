import { dirname } from "node:path";
import { pathIn } from "../ids.js";
import { python, testModules } from "../pytest/project.js";
import type { ReportedTest } from "../results.js";
import type { Runner, Tree } from "../runner.js";

/** Discovery enters only folders that are packages, so tests in a plain folder need it named. */
function discoveryFolder(tree: Tree, modules: string[]): string | undefined {
  const isReached = (folder: string): boolean =>
    folder === "." || (tree.paths.includes(`${folder}/__init__.py`) && isReached(dirname(folder)));
  const folders = [...new Set(modules.map(dirname))].sort((a, b) => a.length - b.length);
  return folders.some(isReached) ? undefined : folders[0];
}

export const unittest: Runner = {
  name: "unittest",
  title: "unittest",
  starts: /^(python[\d.]*|coverage run) (-\S+ )*(-m ?unittest|(\.\/)?manage\.py test)( |$)/,
  async detect(tree) {
    const modules = testModules(tree);
    if (modules.length === 0) return undefined;
    if (tree.paths.includes("manage.py")) {
      return { command: ["python3", "manage.py", "test"], because: "manage.py marks a Django project" };
    }
    const folder = discoveryFolder(tree, modules);
    const isSuffixed = modules.every((path) => path.endsWith("_test.py"));
    const flags = [...(folder ? ["-s", folder] : []), ...(isSuffixed ? ["-p", "*_test.py"] : [])];
    return {
      command: python(tree, "-m", "unittest", "discover", ...flags),
      because: `${modules[0]} is a test module, and nothing names pytest`,
    };
  },
  standIns: ["{,src/}unittest{.py,/**/*}"],
  hooks: { python: { module: "unittest.suite", script: "counterfoil_unittest.py" } },
  selects: true,
  serves: true,
  async complete(report, { dir }) {
    // The same ids as under pytest, so that a project can move from one to the other.
    const labelled = (test: ReportedTest) =>
      test.file ? { ...test, label: [pathIn(dir, test.file), ...test.names].join("::") } : test;
    return { ...report, tests: report.tests.map(labelled), unfinished: report.unfinished?.map(labelled) };
  },
};
