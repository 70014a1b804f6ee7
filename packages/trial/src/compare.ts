import type { TestResult } from "@counterfoil/runners/internal";
import { alignTests } from "./align.js";
import { ResultIndex } from "./result-index.js";

/** Lists of test ids, each sorted. */
export interface Comparison {
  /** Red before and green after. A test that never ran before is not fixed, unless a failure to load hid it. */
  fixed: string[];
  /** Green on both sides. */
  stillPassing: string[];
  /** Red after, and not known to be red before. */
  broken: string[];
  stillFailing: string[];
  /** Reported before and absent after. */
  vanished: string[];
  /** Ran before, and skipped after, wholly or in part. */
  newlySkipped: string[];
}

interface Results {
  tests: readonly TestResult[] | null;
}

export function compareRuns(before: Results, after: Results): Comparison {
  const later = new ResultIndex(after.tests);
  const earlier = new ResultIndex(alignTests(before.tests ?? [], later.tests));
  const lists: Comparison = {
    fixed: [],
    stillPassing: [],
    broken: [],
    stillFailing: [],
    vanished: [],
    newlySkipped: [],
  };
  for (const test of later.tests) {
    const list = listFor(test, earlier);
    if (list) lists[list].push(test.id);
  }
  // The file of these tests is unknown, so any of them may be in a file that failed to load.
  const hasUnplaced = later.tests.some(({ id, file, outcome }) => !file && outcome !== "skipped" && !earlier.get(id));
  for (const test of earlier.tests) {
    if (later.get(test.id) || (test.group && givesWay(test, later, hasUnplaced))) continue;
    if (!later.groupsAround(test).some(({ outcome }) => outcome === "skipped")) lists.vanished.push(test.id);
    else if (test.outcome !== "skipped") lists.newlySkipped.push(test.id);
  }
  for (const list of Object.values(lists)) list.sort();
  return lists;
}

function listFor(test: TestResult, earlier: ResultIndex): keyof Comparison | undefined {
  const old = earlier.get(test.id);
  const hasRun = old !== undefined && old.outcome !== "skipped";
  const was = hasRun ? old.outcome : earlier.hiderOf(test) && "failed";
  if (test.outcome === "failed") return was === "failed" ? "stillFailing" : "broken";
  const skipsMore = (test.skippedParts ?? 0) > (old?.skippedParts ?? 0) && old?.runner === test.runner;
  if (test.outcome === "skipped" || skipsMore || (test.doubtful && was === "failed"))
    return hasRun ? "newlySkipped" : undefined;
  return was === "failed" ? "fixed" : was === "passed" ? "stillPassing" : undefined;
}

/** A failure to load, build or set up is not a test. It has vanished only if the tests behind it are gone too. */
function givesWay(group: TestResult, later: ResultIndex, hasUnplaced: boolean): boolean {
  // Such a failure is fixed only if a test now runs in its place. Otherwise skipping the whole file would fix it.
  if (later.membersOf(group).some(({ outcome }) => outcome !== "skipped" || group.outcome === "skipped")) return true;
  if (group.outcome !== "failed") return false;
  const isAfterItsTests = group.group === "ran" && Boolean(group.names?.length);
  return isAfterItsTests || group.folder !== undefined || (!group.runner && (!group.file || hasUnplaced));
}
