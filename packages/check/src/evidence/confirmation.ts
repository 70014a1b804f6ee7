// Before a test counts as broken or fixed, it is run again.
import { alignTests, ResultIndex, type TestResult, type TestRun } from "@counterfoil/trial";
import type { Role } from "../settings.js";
import type { Evidence, Flake, Tested } from "./evidence.js";
import { failingOriginals, failuresIn, idsWhere, listTests } from "./lists.js";

/** How often a test is rerun alone. A failure gets more reruns than a fix, since a false accusation costs more. */
const RERUNS = { fixed: 1, failing: 3, flakyOnBase: 5 };

type Confirmed = Pick<Evidence, "lists" | "originalFailures" | "flakes"> & {
  /** Set if the first run of the head stopped at a flaky failure: a rerun of the whole suite that got further. */
  betterHead?: TestRun;
};

/** Failures for which `isWaived` is true are not rerun, since they do not affect the verdict. */
export async function confirmResults(
  tested: Tested,
  isWaived: (test: TestResult, code: string) => boolean,
): Promise<Confirmed> {
  const { suite, trees, runs, onStep } = tested;
  const lists = listTests(runs);
  const onHead = new ResultIndex(runs.head.tests);
  const originals = failingOriginals(runs);
  // An incomplete run fails the check anyway, and a rerun could hang as it did.
  if (runs.head.problem) return { lists, originalFailures: originals, flakes: [] };

  const broken = new Set(lists.broken);
  const failing = failuresIn(runs.head).filter(
    (test) => !isWaived(test, broken.has(test.id) ? "test_broken" : "test_still_failing"),
  );
  const crashers = new Set(await fixedCrashers(tested));
  const fixed = [...lists.fixed, ...crashers].flatMap((id) => onHead.get(id) ?? []);
  if (failing.length + fixed.length > 0) onStep?.(`running ${failing.length + fixed.length} test(s) again`);
  const red = await suite.confirm(trees.head, runs.head, failing, RERUNS.failing);
  const green = await suite.confirm(trees.head, runs.head, fixed, RERUNS.fixed);

  const varying = onHead.tests.filter(({ id, retried }) => retried || red.varies.has(id) || green.varies.has(id));
  const varyOnBase = await varyingOn(tested, "base", varying, RERUNS.flakyOnBase);
  const steady = fixed.filter(({ id, retried }) => !retried && !green.varies.has(id));
  const luckOnly = await varyingOn(
    tested,
    "base_with_tests",
    steady.filter(({ id }) => !crashers.has(id)),
    RERUNS.fixed,
  );
  const neverRed = await greenInSuite(
    tested,
    "base_with_tests",
    steady.filter(({ id }) => green.dependsOnOthers.has(id)),
  );

  const hidesOthers = runs.head.stoppedEarly || varying.some(({ group }) => group);
  const isBetter = (run: TestRun) =>
    !run.problem && !run.stoppedEarly && failuresIn(run).every(({ id }) => !red.varies.has(id));
  return {
    lists: {
      ...lists,
      fixed: steady
        .map(({ id }) => id)
        .filter((id) => !luckOnly.has(id) && !neverRed.has(id))
        .sort(),
    },
    originalFailures: await confirmOriginals(
      tested,
      originals.filter(({ id }) => !luckOnly.has(id) && !green.varies.has(id)),
    ),
    flakes: [
      ...varying.map((test): Flake => ({ test, onBase: varyOnBase.has(test.id) })),
      ...steady.filter(({ id }) => luckOnly.has(id)).map((test) => ({ test, onBase: true })),
    ],
    betterHead: hidesOthers && red.varies.size > 0 ? red.wholeRuns.findLast(isBetter) : undefined,
  };
}

/** The tests that pass on the head, but crashed the base's run before it could report them. */
async function fixedCrashers({ suite, trees, runs }: Tested): Promise<string[]> {
  const { base_with_tests: withTests, base, head } = runs;
  const before = new ResultIndex(withTests.tests);
  const greenOnBase = idsWhere(base, ({ outcome }) => outcome === "passed");
  const hasDied = /^(killed|bad_report)$/.test(withTests.problem?.code ?? "");
  const isHidden = (test: TestResult) =>
    hasDied || before.groupsAround(test).some(({ outcome }) => outcome === "failed");
  const unseen = head.tests?.filter(
    (test) => test.outcome === "passed" && !before.outcomeOf(test) && !greenOnBase.has(test.id),
  );
  const hidden = withTests.problem?.code === "timed_out" ? [] : (unseen?.filter(isHidden) ?? []);
  return (await suite.crashers(trees.base_with_tests, hidden)).map(({ id }) => id);
}

/** Of the head's tests, the ids of those that both pass and fail on another tree. */
async function varyingOn(
  { suite, trees, runs }: Tested,
  role: Role,
  tests: TestResult[],
  times: number,
): Promise<Set<string>> {
  const results = new ResultIndex(runs[role].tests);
  const there = tests.flatMap(
    (test) => results.get(test.id) ?? (results.hiderOf(test) ? { ...test, outcome: "failed" as const } : []),
  );
  const ran = there.filter(({ outcome, retried }) => outcome !== "skipped" && !retried);
  const { varies } = await suite.confirm(trees[role], runs[role], ran, times);
  return new Set([...varies, ...there.filter(({ retried }) => retried).map(({ id }) => id)]);
}

/** A test may fail in a partial run only because it depends on other tests. Returns those that pass in a whole run. */
async function greenInSuite(
  { suite, trees, runs, selected }: Tested,
  role: Role,
  tests: TestResult[],
): Promise<Set<string>> {
  if (!selected[role] || tests.length === 0) return new Set();
  const whole = new ResultIndex(alignTests((await suite.run(trees[role])).tests ?? [], runs[role].tests ?? []));
  return new Set(tests.filter((test) => whole.outcomeOf(test) === "passed").map(({ id }) => id));
}

async function confirmOriginals(tested: Tested, failing: TestResult[]): Promise<TestResult[]> {
  const { suite, trees, runs, selected } = tested;
  const role = "head_with_original_tests";
  if (runs[role].problem) return failing;
  const { varies } = await suite.confirm(trees[role], runs[role], failing, RERUNS.fixed);
  const steady = failing.filter(({ id }) => !varies.has(id));
  // A test that also fails alone on the base may just depend on the tests that run before it.
  const greenOnBase = idsWhere(runs.base, ({ outcome }) => outcome === "passed");
  const doubted = selected[role] ? steady.filter(({ id }) => greenOnBase.has(id)) : [];
  const alone = doubted.length > 0 ? (await suite.rerun(trees.base, doubted)).tests : null;
  const control = new ResultIndex(alone && alignTests(alone, doubted));
  const cleared = await greenInSuite(
    tested,
    role,
    doubted.filter((test) => control.outcomeOf(test) !== "passed"),
  );
  return steady.filter(({ id }) => !cleared.has(id));
}
