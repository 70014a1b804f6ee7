import type { Evidence } from "../evidence/evidence.js";
import { wasCutShort } from "../evidence/lists.js";
import type { Rule } from "./rule.js";

export const requiredFix: Rule<Evidence> = {
  codes: {
    no_fixed_test: {
      meaning: "--require-fix is set, and no test fails without the change and passes with it.",
      remedy: "Add a test that shows the bug.",
      final: true,
    },
  },
  inspect({ runs: { head }, lists, settings }) {
    if (!settings.require_fix || lists.fixed.length > 0 || wasCutShort(head)) return [];
    const cause = head.tests
      ? "no test fails without the change and passes with it"
      : "the command gives no report to show one; name its JUnit XML with --junit";
    return [{ code: "no_fixed_test", severity: "error", message: `a fixed test is required, but ${cause}` }];
  },
};
