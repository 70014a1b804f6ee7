// A package that the change cannot affect is tested on the head alone. So the graph is never trusted for a pass: if it
// leaves out a dependency, the failure still shows on the head, and that test is then run on the base too.
import { PackageGraph } from "@counterfoil/runners";
import type { Suite, TestRun } from "@counterfoil/trial/internal";
import { confirmCached } from "./cached-base.js";
import type { ChangeEvidence } from "./evidence.js";

export interface PartialBase {
  run: TestRun;
  isAffected(file: string): boolean;
}

/** Runs the base's tests in the packages that the change can affect. Undefined if the whole base must run. */
export async function runAffected({ source, base, changes, onProgress }: ChangeEvidence, suite: Suite) {
  const graph = await PackageGraph.of(await source.files(base));
  const packages = graph?.affectedBy(changes.map(({ path }) => path));
  if (!graph || !packages) return undefined;
  onProgress?.("base");
  const run = await suite.run(base, { packages });
  // A failure may be for want of a package that was not built.
  const isClean = run.exitCode === 0 && !run.problem && !run.tests?.some(({ outcome }) => outcome === "failed");
  return isClean || !run.selected
    ? ({ run, isAffected: (file) => packages.includes(graph.packageOf(file)) } satisfies PartialBase)
    : undefined;
}

/** The base's run, with the other packages' results taken from the head. */
export async function wholeBase(suite: Suite, tree: string, { run, isAffected }: PartialBase, head: TestRun) {
  if (!run.selected) return run;
  const own = run.tests ?? [];
  const isPlaced = [...own, ...(head.tests ?? [])].every(({ runner, file }) => runner && file);
  if (!head.tests || !isPlaced || head.problem || head.stoppedEarly) return suite.run(tree);
  const reported = new Set(own.map(({ file }) => file));
  const others = head.tests.filter(({ file = "" }) => !isAffected(file) && !reported.has(file));
  const tests = [...own, ...others];
  const filled = { ...run, tests, passed: tests.every(({ outcome }) => outcome !== "failed") };
  // Namesakes in several packages are numbered by their order, which a partial run does not keep.
  return new Set(tests.map(({ id }) => id)).size < tests.length || !filled.passed
    ? suite.run(tree)
    : confirmCached(suite, tree, filled, head);
}
