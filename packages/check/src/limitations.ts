import { applying, type Limitation } from "@counterfoil/core/internal";
import type { TestRun } from "@counterfoil/trial";
import type { Evidence } from "./evidence/evidence.js";
import { failuresIn } from "./evidence/lists.js";

/** Whether some tests may be missing from a run's report. */
function isPartial(run: TestRun): boolean {
  const failures = failuresIn(run);
  return Boolean(
    run.problem || run.stoppedEarly || (!run.passed && failures.length === 0) || failures.some(({ group }) => group),
  );
}

/** What these runs leave unproven. */
export async function trialLimitations(evidence: Evidence, hasWaivers: boolean): Promise<Limitation[]> {
  const { runs, recorded, lists, selected, suite, source, trees } = evidence;
  const { base, base_with_tests: withTests, head } = runs;
  const ranRed = new Set(failuresIn(withTests).map(({ id }) => id));
  return [
    ...suite.limitations(),
    ...applying([
      [
        true,
        "tests_ran_once",
        "A test that passed before and after the change ran once on each side, so it may be flaky all the same.",
      ],
      [
        head.tests === null,
        "exit_code_only",
        "The test command gave no report, so the verdict rests on its exit code: a test that was removed or skipped would not show.",
      ],
      [
        head.tests !== null && isPartial(base),
        "baseline_incomplete",
        "The run on the base may not have reached every test, so one that was removed might not show.",
      ],
      [
        recorded.base.cachedAt !== undefined,
        "results_cached",
        `The base's results come from the cache, from a run at ${recorded.base.cachedAt}. Each test that affected the verdict was run again; --fresh runs them all.`,
      ],
      [
        selected.base !== undefined,
        "packages_unaffected",
        "The packages that the change cannot affect, by the workspace's dependency graph, were tested on the head only.",
      ],
      [
        Object.keys(selected).some((role) => role !== "base"),
        "tests_selected",
        "Only the changed test files ran on the base with the change's tests, and on the head with the original ones.",
      ],
      [
        lists.fixed.some((id) => !ranRed.has(id)),
        "fixed_by_loading",
        "Without the change, some fixed tests failed to load, to build or to finish, so their assertions were not seen to fail.",
      ],
      [
        hasWaivers && head.exitCode !== 0,
        "exit_code_unexplained",
        "The test command may have failed for other reasons besides the tests that were waived.",
      ],
      [
        (await source.read(trees.head, ".gitmodules")) !== undefined,
        "submodules_pinned",
        "Each submodule held its pinned commit with any uncommitted edits, or nothing where it is not checked out.",
      ],
    ]),
  ];
}
