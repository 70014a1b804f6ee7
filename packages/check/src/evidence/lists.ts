import { type Comparison, compareRuns, ResultIndex, type TestResult, type TestRun } from "@counterfoil/trial";
import type { Runs, TestLists } from "./evidence.js";

export const noTests = (): TestLists => ({ fixed: [], broken: [], vanished: [], newly_skipped: [], still_failing: [] });

export function idsWhere({ tests }: TestRun, select: (test: TestResult) => boolean): Set<string> {
  return new Set(tests?.filter(select).map(({ id }) => id));
}

export const failuresIn = ({ tests }: TestRun) => tests?.filter(({ outcome }) => outcome === "failed") ?? [];

/** A run that was stopped, or never began, says nothing about the tests that it lacks. */
export const wasCutShort = ({ problem }: TestRun) => problem !== undefined && problem.code !== "bad_report";

export function listTests(runs: Runs): TestLists {
  const { base, base_with_tests: withTests, head, head_with_original_tests: original } = runs;
  const compared = new Map<TestRun["tests"], Comparison>();
  // Equal trees share one run, and so one comparison.
  const since = (run: TestRun) => {
    const comparison = compared.get(run.tests) ?? compareRuns(run, head);
    compared.set(run.tests, comparison);
    return comparison;
  };
  const [sinceBase, sinceTests] = [since(base), since(withTests)];
  const greenOnBase = idsWhere(base, ({ outcome }) => outcome === "passed");
  const seenRed = idsWhere(withTests, ({ outcome }) => outcome === "failed");
  const redOnBase = new Set(sinceBase.stillFailing);
  const failing = failuresIn(head)
    .map(({ id }) => id)
    .sort();
  const [onBase, oldTests] = [idsWhere(base, () => true), idsWhere(original, () => true)];
  // A failing test that the change adds is a new failure, also where its file could not load before.
  const wasFailing = (id: string) => redOnBase.has(id) && (onBase.has(id) || oldTests.has(id));
  return {
    // An old, green test is not fixed just because a new import kept its file from loading.
    fixed: sinceTests.fixed.filter((id) => seenRed.has(id) || !greenOnBase.has(id)),
    broken: failing.filter((id) => !wasFailing(id)),
    ...(wasCutShort(head) ? { vanished: [], newly_skipped: [] } : lostTests(runs, since)),
    still_failing: failing.filter(wasFailing),
  };
}

function lostTests(
  { base, base_with_tests: withTests, head, head_with_original_tests: original }: Runs,
  compare: (run: TestRun) => Comparison,
) {
  const headFiles = new Set(head.tests?.map(({ file }) => file));
  const skippedOnBase = idsWhere(
    base,
    ({ outcome, skippedParts }) => outcome === "skipped" || skippedParts !== undefined,
  );
  const since = (run: TestRun, select: (test: TestResult) => boolean) => {
    const chosen = idsWhere(run, select);
    const { vanished, newlySkipped } = compare(run);
    return {
      vanished: vanished.filter((id) => chosen.has(id)),
      newlySkipped: newlySkipped.filter((id) => chosen.has(id)),
    };
  };
  const old = since(base, () => true);
  // A new test's id may depend on the code, so the test counts as lost only if its whole file is lost.
  const added = since(withTests, ({ file }) => file !== undefined && !headFiles.has(file));
  // If the base's run stopped early, the tests that it missed still appear in the run of the old tests on the head.
  const hidden = since(original, ({ group }) => !group);
  const silenced = since(withTests, ({ id }) => !skippedOnBase.has(id));
  const union = (...lists: string[][]) => [...new Set(lists.flat())].sort();
  return {
    vanished: union(old.vanished, added.vanished, hidden.vanished),
    newly_skipped: union(old.newlySkipped, silenced.newlySkipped, hidden.newlySkipped),
  };
}

/** The tests that pass as the change left them, or are gone, and fail as they were. */
export function failingOriginals({ head, head_with_original_tests: original }: Runs): TestResult[] {
  if (wasCutShort(head)) return [];
  const onHead = new ResultIndex(head.tests);
  return failuresIn(original).filter(({ id }) => onHead.get(id)?.outcome !== "failed");
}

/** Finds a test by its id: on the head if it is there, and otherwise where it was last seen. */
export function testFinder(runs: Runs): (id: string) => TestResult {
  const all = [runs.base_with_tests, runs.head_with_original_tests, runs.base, runs.head].flatMap(
    ({ tests }) => tests ?? [],
  );
  const byId = new Map(all.map((test) => [test.id, test]));
  return (id) => byId.get(id) ?? { id, outcome: "failed" };
}
