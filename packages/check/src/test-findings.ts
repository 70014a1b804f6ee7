import { stripVTControlCharacters } from "node:util";
import type { CheckReceipt } from "@counterfoil/receipts";
import type { TestRun } from "@counterfoil/trial";
import type { TrialSettings } from "./settings.js";
import { idsWhere, type Runs, type TestLists, wasCutShort } from "./test-lists.js";

export type ReceiptFinding = CheckReceipt["findings"][number];
type Severity = ReceiptFinding["severity"];

const MAX_NAMED = 50;

const REGRESSIONS = [
  ["broken", "test_broken", "fails after the change"],
  ["still_failing", "test_still_failing", "fails before and after the change"],
  ["vanished", "test_vanished", "no longer runs"],
  ["newly_skipped", "test_newly_skipped", "ran before the change and is now skipped"],
] as const;

export const regressedTests = (lists: TestLists) => REGRESSIONS.flatMap(([list]) => lists[list]);

export function regressionFindings(lists: TestLists, waived: ReadonlySet<string>): ReceiptFinding[] {
  return REGRESSIONS.flatMap(([list, code, what]) => [
    ...perTest(
      lists[list].filter((id) => !waived.has(id)),
      code,
      "error",
      what,
    ),
    ...perTest(
      lists[list].filter((id) => waived.has(id)),
      "test_waived",
      "info",
      `${what}; waived`,
    ),
  ]);
}

export function perTest(ids: readonly string[], code: string, severity: Severity, what: string): ReceiptFinding[] {
  const named = ids.slice(0, MAX_NAMED).map((test) => ({ code, severity, test, message: `${test} ${what}` }));
  const rest = ids.length - named.length;
  return rest > 0 ? [...named, { code, severity, message: `each of ${rest} more test(s) ${what}` }] : named;
}

/** What is wrong with the head's run as a whole. An exit code is excused only by failures that were all waived. */
export function headFindings(head: TestRun, lists: TestLists, waived: ReadonlySet<string>): ReceiptFinding[] {
  const error = (code: string, message: string): ReceiptFinding[] => [{ code, severity: "error", message }];
  if (head.problem)
    return error(head.problem.code, `the test run with the change is incomplete: ${head.problem.message}`);
  const failing = [...lists.broken, ...lists.still_failing];
  if (head.exitCode !== 0 && (failing.length === 0 || failing.some((id) => !waived.has(id)))) {
    return error("tests_failed", `with the change, the test command exits with ${head.exitCode}`);
  }
  const nonePassed = head.tests?.every(({ outcome }) => outcome !== "passed");
  return nonePassed ? error("no_test_passed", "with the change, no test passes") : [];
}

const STOPPED_EARLY = /^!+ (stopping after \d+ failures|Interrupted: .*|xdist\S*Interrupted: .*) !+$/m;
const BAIL_FLAG = /(^|\s)(--bail|--?fail-?fast)(?![= ](0|false)\b)([=\s]|$)/m;

/** A runner that stops at a waived failure never reaches the tests after it, on either side, so none shows as lost. */
export function hiddenByWaiver(
  head: TestRun,
  waived: ReadonlySet<string>,
  command: readonly string[],
): ReceiptFinding[] {
  const failures = [...idsWhere(head, ({ outcome }) => outcome === "failed")];
  if (failures.length === 0 || failures.some((id) => !waived.has(id))) return [];
  const output = stripVTControlCharacters(head.stdout.text);
  // A package manager echoes the script that it runs.
  const commands = [command.join(" "), ...(output.match(/^[>$] .*/gm) ?? [])];
  if (!STOPPED_EARLY.test(output) && !commands.some((each) => BAIL_FLAG.test(each))) return [];
  const message =
    "the runner stops at a waived failure, so later tests may not have run; drop -x, --maxfail or --bail, or give pytest --continue-on-collection-errors";
  return [{ code: "tests_failed", severity: "error", message }];
}

export function fixFindings({ head }: Runs, { fixed }: TestLists, settings: TrialSettings): ReceiptFinding[] {
  if (!settings.require_fix || fixed.length > 0 || wasCutShort(head)) return [];
  const cause = head.tests
    ? "no test fails without the change and passes with it"
    : "the command gives no report to show one; name its JUnit XML with --junit";
  return [{ code: "no_fixed_test", severity: "error", message: `a fixed test is required, but ${cause}` }];
}

/** The tests that pass as the change left them, or are gone, and fail as they were. */
export function originalFailures({ head, head_with_original_tests: original }: Runs): string[] {
  if (wasCutShort(head)) return [];
  const failsAnyway = idsWhere(head, ({ outcome }) => outcome === "failed");
  return [...idsWhere(original, ({ id, outcome }) => outcome === "failed" && !failsAnyway.has(id))].sort();
}

/** The original tests fail on the head, and no report says which. */
export function originalsFailUnnamed(runs: Runs, editsOldTests: boolean): boolean {
  const { base, head, head_with_original_tests: original } = runs;
  const namesOne = original.tests?.some(({ outcome }) => outcome === "failed");
  // Where the change brings the very first tests, there are no originals to pass.
  return head.passed && !original.passed && !namesOne && (base.passed || (editsOldTests && original.tests === null));
}
