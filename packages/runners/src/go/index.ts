import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Runner } from "../runner.js";
import { restate, testNamesIn } from "../selection.js";
import { readText } from "../tree.js";

/** The file that defines each of a package's test functions, which Go's events do not name. */
async function filesIn(folder: string): Promise<Map<string | undefined, string>> {
  const files = new Map<string | undefined, string>();
  for (const name of readdirSync(folder).filter((each) => each.endsWith("_test.go"))) {
    for (const names of await testNamesIn(join(folder, name))) files.set(names[0], join(folder, name));
  }
  return files;
}

export const go: Runner = {
  name: "go",
  ecosystem: "go",
  starts: /^(go (-C \S+ )?test|gotestsum)( |$)/,
  async detect(tree) {
    if (!tree.paths.some((path) => path.endsWith("_test.go"))) return undefined;
    const used = [...(await readText(tree, "go.work")).matchAll(/^\s*(?:use\s+)?(\.\S*)\s*$/gm)];
    const modules = used.map(([, folder]) => `${folder?.replace(/\/$/, "")}/...`);
    if (modules.length > 0) return { command: ["go", "test", ...modules], because: "there is a go.work" };
    return tree.paths.includes("go.mod")
      ? { command: ["go", "test", "./..."], because: "there is a go.mod" }
      : undefined;
  },
  testPatterns: ["**/*_test.go"],
  // These directives hide folders from `./...`, or alter how tests behave.
  config: [{ pattern: "**/go.mod", part: (text) => text.match(/^(ignore|godebug)\s+(\([^)]*\)|\S+)/gm) }],
  hooks: { shim: { program: "go", script: "go-shim.sh" } },
  selects: true,
  // Go selects by name alone.
  select: (selection) => restate(selection, /_test\.go$/, (list, defined) => list ?? defined),
  async complete(report) {
    const folders = new Map<string, Map<string | undefined, string>>();
    for (const { place } of report.tests) if (place && !folders.has(place)) folders.set(place, await filesIn(place));
    // `place` stays the package, since a test that moves between its files is the same test.
    const tests = report.tests.map((test) => ({ ...test, file: folders.get(test.place ?? "")?.get(test.names[0]) }));
    return { ...report, tests };
  },
  // The test files of a package see each other's helpers.
  sharesWith: (path, other) => path.endsWith("_test.go") && dirname(path) === dirname(other),
};
