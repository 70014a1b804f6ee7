import type { CheckReceipt } from "@counterfoil/receipts";
import { compareRuns, type TestResult, type TestRun } from "@counterfoil/trial";
import type { Role } from "./settings.js";

export type Runs = Record<Role, TestRun>;
export type TestLists = CheckReceipt["tests"];

export const noTests = (): TestLists => ({ fixed: [], broken: [], vanished: [], newly_skipped: [], still_failing: [] });

export function idsWhere({ tests }: TestRun, select: (test: TestResult) => boolean): Set<string> {
  return new Set(tests?.filter(select).map(({ id }) => id));
}

/** A run that was stopped, or never began, says nothing about the tests that it lacks. */
export const wasCutShort = ({ problem }: TestRun) => problem !== undefined && problem.code !== "bad_report";

export function listTests(runs: Runs): TestLists {
  const { base, base_with_tests: withTests, head } = runs;
  const [sinceBase, sinceTests] = [compareRuns(base, head), compareRuns(withTests, head)];
  const greenOnBase = idsWhere(base, ({ outcome }) => outcome === "passed");
  const seenRed = idsWhere(withTests, ({ outcome }) => outcome === "failed");
  const redBefore = new Set([...sinceBase.stillFailing, ...sinceTests.stillFailing]);
  const failing = [...idsWhere(head, ({ outcome }) => outcome === "failed")].sort();
  const wasFailing = (id: string) => redBefore.has(id) && !greenOnBase.has(id);
  return {
    // An old, green test is not fixed just because a new import kept its file from loading.
    fixed: sinceTests.fixed.filter((id) => seenRed.has(id) || !greenOnBase.has(id)),
    broken: failing.filter((id) => !wasFailing(id)),
    ...(wasCutShort(head) ? { vanished: [], newly_skipped: [] } : lostTests(runs)),
    still_failing: failing.filter(wasFailing),
  };
}

function lostTests({ base, base_with_tests: withTests, head, head_with_original_tests: original }: Runs) {
  const headFiles = new Set(head.tests?.map(({ file }) => file));
  const skippedOnBase = idsWhere(base, ({ outcome }) => outcome === "skipped");
  const since = (run: TestRun, select: (test: TestResult) => boolean) =>
    compareRuns({ tests: run.tests?.filter(select) ?? null }, head);
  // A group with no file is the runner's own crash, which is no test to lose.
  const old = since(base, ({ group, file }) => !group || file !== undefined);
  // A new test's id may depend on the code, so it is lost only if all of its file is.
  const added = since(withTests, ({ file }) => file !== undefined && !headFiles.has(file));
  // What a base that stops early hides, its tests still show on the head's code.
  const hidden = since(original, ({ group }) => !group);
  const silenced = since(withTests, ({ id }) => !skippedOnBase.has(id));
  const union = (...lists: string[][]) => [...new Set(lists.flat())].sort();
  return {
    vanished: union(old.vanished, added.vanished, hidden.vanished),
    newly_skipped: union(old.newlySkipped, silenced.newlySkipped, hidden.newlySkipped),
  };
}
