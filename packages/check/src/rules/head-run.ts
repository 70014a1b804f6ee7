import type { Evidence } from "../evidence/evidence.js";
import { failuresIn } from "../evidence/lists.js";
import type { Found, Rule } from "./rule.js";

const incomplete = (meaning: string, remedy: string) => ({ meaning, remedy, final: true as const });

/** What is wrong with the head's run as a whole. It comes last, since waived failures explain an exit code. */
export const headRun: Rule<Evidence & { waived: ReadonlySet<string> }> = {
  codes: {
    tests_failed: incomplete(
      "The test command fails with the change, and waived tests do not explain it.",
      "Read the end of its output.",
    ),
    no_test_passed: incomplete("No test passes with the change.", "Check that the command finds the tests."),
    timed_out: incomplete("The tests did not end in time.", "Look for a hang, or raise --timeout."),
    killed: incomplete("A signal ended the tests.", "Look for a crash, or a lack of memory."),
    bad_report: incomplete(
      "The runner's report is missing, cut short or unreadable.",
      "Look for code that ends the process, and check the --junit pattern.",
    ),
    launch_failed: incomplete(
      "The test command could not start with the change.",
      "Install what it needs, or name a command that does with --setup.",
    ),
    setup_failed: incomplete("The --setup command fails with the change.", "Read the end of its output."),
  },
  inspect({ runs: { base, head }, waived, expectedRunners }) {
    const error = (code: string, message: string): Found[] => [{ code, severity: "error", message }];
    if (head.problem)
      return error(head.problem.code, `the test run with the change is incomplete: ${head.problem.message}`);
    const failures = failuresIn(head);
    if (head.exitCode !== 0 && (failures.length === 0 || failures.some(({ id }) => !waived.has(id)))) {
      return error("tests_failed", `with the change, the test command exits with ${head.exitCode}`);
    }
    if (!head.tests && base.tests)
      return error("tests_failed", "the test command reported its tests before the change, and reports none now");
    if (head.tests?.every(({ outcome }) => outcome !== "passed"))
      return error("no_test_passed", "with the change, no test passes");
    if (failures.length === 0 || failures.some(({ id }) => !waived.has(id))) return [];
    // If a failure stops the run on both sides, the later tests never run, and so none would show as vanished.
    if (head.stoppedEarly) {
      return error(
        "tests_failed",
        "the runner stops at a waived failure, so later tests may not have run; drop -x, --maxfail or --bail, or skip a test that crashes",
      );
    }
    const started = head.runners ?? [];
    const unreached = expectedRunners.find(
      (name) => expectedRunners.filter((each) => each === name).length > started.filter((each) => each === name).length,
    );
    if (head.exitCode === 0 || started.length === 0 || !unreached) return [];
    return error(
      "tests_failed",
      `the command stops at a waived failure, before a later step starts ${unreached}; have it go on after a failure`,
    );
  },
};
