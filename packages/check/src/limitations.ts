import type { Limitation } from "@counterfoil/core";
import type { Confinement } from "@counterfoil/exec";
import type { TestRun } from "@counterfoil/trial";
import { idsWhere, type Runs, type TestLists } from "./test-lists.js";

/** Whether some tests may be missing from a run's report. */
function isPartial({ problem, tests, passed }: TestRun): boolean {
  if (problem || (!passed && !tests?.some(({ outcome }) => outcome === "failed"))) return true;
  return tests?.some(({ group, outcome }) => group && outcome === "failed") ?? false;
}

/** What these runs leave unproven. */
export function trialLimitations(
  runs: Runs,
  { fixed }: TestLists,
  { hasSubmodules, hasWaivers, confine }: { hasSubmodules: boolean; hasWaivers: boolean; confine?: Confinement },
): Limitation[] {
  const { base, base_with_tests: withTests, head } = runs;
  const ranRed = idsWhere(withTests, ({ outcome }) => outcome === "failed");
  const candidates: [applies: boolean, code: string, message: string][] = [
    [
      true,
      "tests_not_isolated",
      "The tests ran in the same process as the code that they test, which could forge their report.",
    ],
    [!confine, "unconfined", "The tests ran with the caller's rights, and could reach outside their workspace."],
    [true, "tests_ran_once", "Each tree was tested once, so a flaky test can look fixed or broken."],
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
      fixed.some((id) => !ranRed.has(id)),
      "fixed_by_loading",
      "Some fixed tests were red only in that their file failed to load without the change; their assertions never ran there.",
    ],
    [
      hasWaivers && head.exitCode !== 0,
      "exit_code_unexplained",
      "The test command may have failed for other reasons besides the tests that were waived.",
    ],
    [
      head.borrowed,
      "dependencies_borrowed",
      "The installed node_modules or Python environment served every run, so a change to the dependencies was not tested.",
    ],
    [
      hasSubmodules,
      "submodules_pinned",
      "Each submodule held its pinned commit with any uncommitted edits, or nothing where it is not checked out.",
    ],
    [
      Object.values(runs).some(({ escaped }) => escaped),
      "process_escaped",
      "A process that the tests started could not be ended.",
    ],
  ];
  const applying = candidates.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
  return [...applying, ...(confine?.limitations ?? [])];
}
