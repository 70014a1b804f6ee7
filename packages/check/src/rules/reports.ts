import type { Evidence } from "../evidence/evidence.js";
import type { Found, Rule } from "./rule.js";

/** What the runs leave unreported. */
export const reports: Rule<Evidence> = {
  codes: {
    no_test_report: {
      meaning:
        "The test command gave only an exit code. That is enough while its tests do not change; a change to them gives test_undecided.",
      remedy: "Have the command print TAP, or write JUnit XML and name it with --junit.",
    },
    tests_unreported: {
      meaning: "A test file ended its own process before all of its results were reported, so a failure could be lost.",
      remedy: "Remove the call of process.exit. To get past an open handle, use node --test --test-force-exit.",
    },
    baseline_incomplete: {
      meaning: "The test run without the change was cut short. It does not give REVIEW.",
      remedy: "",
    },
  },
  inspect({ runs: { base, head }, trees }) {
    const found: Found[] = [];
    const warn = (code: string, message: string, path?: string) =>
      found.push({ code, severity: "warning", message, ...(path && { path }) });
    if (!head.tests && head.passed && !base.tests) {
      const message =
        "the test command reports no tests, so only its exit code was judged; TAP or --junit would report them";
      found.push({ code: "no_test_report", severity: "info", message });
    }
    for (const path of head.cutFiles ?? [])
      warn("tests_unreported", `${path} calls process.exit, so some of its results may be lost`, path);
    if (base.problem && trees.base !== trees.head)
      warn("baseline_incomplete", `the test run without the change is incomplete: ${base.problem.message}`);
    return found;
  },
};
