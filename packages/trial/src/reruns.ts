// Experiments on one tree: what a second run shows that the first could not.
import { groupBy } from "@counterfoil/core/internal";
import { isSelectable, type TestResult } from "@counterfoil/runners/internal";
import { alignTests } from "./align.js";
import { ResultIndex } from "./result-index.js";
import type { TestRun } from "./test-run.js";

/** Rerunning the whole suite is slow, but a single rerun could be luck. */
const WHOLE_RERUNS = 2;
const MAX_PROBES = 16;

interface Suite {
  run(tree: string, options: { fresh: true }): Promise<TestRun>;
  rerun(tree: string, tests: readonly TestResult[]): Promise<TestRun>;
}

export interface Steadiness {
  /** The ids of the tests that both passed and failed. */
  varies: Set<string>;
  /** Those that keep their outcome in the whole suite, and have the other one alone. */
  dependsOnOthers: Set<string>;
  /** The whole reruns that were made, oldest first. */
  wholeRuns: TestRun[];
}

/** Two runs of one tree have the same tests, so ids that differ between them must hold a value that varies. */
function leftovers(first: readonly TestResult[], second: readonly TestResult[]): [TestResult, TestResult][] {
  const onlyIn = (one: readonly TestResult[], other: readonly TestResult[]) => {
    const ids = new Set(other.map(({ id }) => id));
    const own = one.filter(({ id, group }) => !group && !ids.has(id));
    return groupBy(own, ({ file }) => file);
  };
  const others = onlyIn(second, first);
  return [...onlyIn(first, second)].flatMap(([file, tests]) => {
    const twins = others.get(file) ?? [];
    return twins.length === tests.length
      ? tests.map((test, at): [TestResult, TestResult] => [test, twins[at] ?? test])
      : [];
  });
}

/** A rerun's results, under the ids that the first run gave. */
function indexAs(first: TestRun, rerun: TestRun): ResultIndex {
  const [earlier, later] = [first.tests ?? [], rerun.tests ?? []];
  const pairs = rerun.selected ? [] : leftovers(earlier, later);
  return new ResultIndex(alignTests(later, earlier, new Map(pairs.map(([old, again]) => [again.id, old.id]))));
}

export async function confirmOutcomes(
  suite: Suite,
  tree: string,
  first: TestRun,
  tests: readonly TestResult[],
  times: number,
): Promise<Steadiness> {
  const found: Steadiness = { varies: new Set(), dependsOnOthers: new Set(), wholeRuns: [] };
  const isOpposite = (test: TestResult, results: ResultIndex) =>
    results.outcomeOf(test) === (test.outcome === "passed" ? "failed" : "passed");
  const [agreed, differed, absent] = [new Set<TestResult>(), new Set<TestResult>(), new Set<TestResult>()];
  let open = [...tests];
  const note = (run: TestRun) => {
    const results = indexAs(first, run);
    if (!run.selected) found.wholeRuns.push(run);
    for (const test of open) {
      if (!run.selected && isOpposite(test, results)) found.varies.add(test.id);
      else if (run.selected && isOpposite(test, results)) differed.add(test);
      else if (run.selected) (results.outcomeOf(test) === test.outcome ? agreed : absent).add(test);
      // A test that both passes and fails when it runs alone is flaky, and does not just depend on the order.
      if (test.outcome === "passed" && agreed.has(test) && differed.has(test)) found.varies.add(test.id);
    }
    open = open.filter(({ id }) => !found.varies.has(id));
  };

  for (let made = 0; open.length > 0 && made < times && found.wholeRuns.length < WHOLE_RERUNS; made++) {
    note(await suite.rerun(tree, open));
  }
  open = open.filter((test) => differed.has(test) || absent.has(test));
  const unmatched = open.filter((test) => differed.has(test) && !agreed.has(test));
  if (unmatched.length > 0 && times < 2) note(await suite.rerun(tree, open));
  // A test sees different state when it runs alone, so only a rerun of the whole suite can clear it.
  const wholeReruns = () => WHOLE_RERUNS * (open.some((test) => agreed.has(test)) ? 2 : 1);
  while (open.length > 0 && found.wholeRuns.length < wholeReruns()) note(await suite.run(tree, { fresh: true }));
  for (const test of open) if (differed.has(test)) found.dependsOnOthers.add(test.id);
  return found;
}

/** Bisects the tests until each is reported or runs alone. Those past the limit of runs stay unknown. */
export async function findCrashers(suite: Suite, tree: string, tests: readonly TestResult[]): Promise<TestResult[]> {
  const crashers: TestResult[] = [];
  const queue = [tests.filter(isSelectable)];
  for (let probes = 0; probes < MAX_PROBES; probes++) {
    const batch = queue.shift();
    if (!batch?.length) break;
    const run = await suite.rerun(tree, batch);
    const results = new ResultIndex(alignTests(run.tests ?? [], batch));
    crashers.push(...batch.filter((test) => results.outcomeOf(test) === "failed"));
    const unknown = batch.filter((test) => results.outcomeOf(test) === undefined);
    const hasCrashed = (test: TestResult) =>
      /^(killed|bad_report)$/.test(run.problem?.code ?? "") ||
      results.groupsAround(test).some(({ outcome }) => outcome === "failed");
    if (batch.length === 1) crashers.push(...unknown.filter(hasCrashed));
    else if (unknown.length < batch.length) queue.push(...[unknown].filter(({ length }) => length > 0));
    else queue.push(unknown.slice(0, unknown.length / 2), unknown.slice(unknown.length / 2));
  }
  return crashers;
}

export async function findVolatile(
  suite: Suite,
  tree: string,
  first: TestRun,
  tests: readonly TestResult[],
): Promise<Map<string, string>> {
  const files = new Set(tests.map(({ file }) => file));
  const rerun = await suite.rerun(
    tree,
    tests.map((test) => ({ ...test, names: [] })),
  );
  const inFiles = ({ tests }: TestRun) => tests?.filter(({ file }) => files.has(file)) ?? [];
  const wordsOf = ({ id }: TestResult) => id.split(/[^\p{L}\p{N}_]+/u);
  return new Map(
    leftovers(inFiles(first), inFiles(rerun)).map(([test, again]) => {
      // A number that two runs share may still differ in a third, as the hour of a time does.
      const steady = wordsOf(test).filter((word) => wordsOf(again).includes(word) && !/^\d|^[\da-f]+$/i.test(word));
      return [test.id, steady.join(" ")];
    }),
  );
}
