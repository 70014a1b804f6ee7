import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Run, Runner } from "../runner.js";
import { restate, testNamesIn, withoutAbsent } from "../selection.js";
import { readText } from "../tree.js";

/** The file that defines each of a package's test functions, which Go's events do not name. */
async function filesIn(folder: string, run: Run): Promise<Map<string | undefined, string>> {
  const files = new Map<string | undefined, string>();
  const paths = run.tree.paths.filter((path) => path.endsWith("_test.go")).map((path) => join(run.dir, path));
  for (const path of paths.filter((each) => dirname(each) === folder)) {
    for (const names of await testNamesIn(path, run)) files.set(names[0], path);
  }
  return files;
}

/** The folders that the `use` directives of a go.work name. */
function usedIn(text: string): string[] {
  const words = [...text.matchAll(/\/\/.*|"([^"]*)"|`([^`]*)`|([()]|(?:(?!\/\/)[^\s()])+)/g)].flatMap(
    ([, quoted, raw, bare]) => quoted ?? raw ?? bare ?? [],
  );
  return words.flatMap((word, at) => {
    if (word !== "use") return [];
    return words[at + 1] === "(" ? words.slice(at + 2, words.indexOf(")", at)) : (words[at + 1] ?? []);
  });
}

export const go: Runner = {
  name: "go",
  title: "`go test`",
  starts: /^(go (-C \S+ )?test|gotestsum)( |$)/,
  async detect(tree) {
    if (!tree.paths.some((path) => path.endsWith("_test.go"))) return undefined;
    const used = usedIn(await readText(tree, "go.work"));
    const modules = used.map((folder) => `${/^[./]/.test(folder) ? "" : "./"}${folder.replace(/\/$/, "")}/...`);
    if (modules.length > 0) return { command: ["go", "test", ...modules], because: "there is a go.work" };
    return tree.paths.includes("go.mod")
      ? { command: ["go", "test", "./..."], because: "there is a go.mod" }
      : undefined;
  },
  testPatterns: ["**/*_test.go"],
  // These directives hide folders from `./...`, or alter how tests behave.
  config: [{ pattern: "**/go.mod", part: (text) => text.match(/^(ignore|godebug)\s+(\([^)]*\)|\S+)/gm) }],
  hooks: { shim: { program: "go", script: "go-shim.sh" } },
  // It reports a failure only where a test asks it to, or panics.
  isAssertion: () => true,
  selects: true,
  serves: true,
  cache({ tree, env }) {
    const caches = env.XDG_CACHE_HOME || join(env.HOME ?? homedir(), ".cache");
    const path = env.GOCACHE?.startsWith("/") ? env.GOCACHE : join(caches, "go-build");
    const isGo = tree.paths.some((each) => each.endsWith(".go"));
    return isGo ? { name: "go", path, variable: "GOCACHE", isShared: true } : undefined;
  },
  // Go selects by name alone.
  select: (selection, run) =>
    restate(withoutAbsent(selection, run, /\.go$/), run, /_test\.go$/, (list, defined) => list ?? defined),
  async complete(report, run) {
    const folders = new Map<string, Map<string | undefined, string>>();
    for (const { place } of report.tests)
      if (place && !folders.has(place)) folders.set(place, await filesIn(place, run));
    // `place` stays the package, since a test that moves between its files is the same test.
    const tests = report.tests.map((test) => ({ ...test, file: folders.get(test.place ?? "")?.get(test.names[0]) }));
    return { ...report, tests };
  },
  // The test files of a package see each other's helpers.
  sharesWith: (path, other) => path.endsWith("_test.go") && dirname(path) === dirname(other),
};
