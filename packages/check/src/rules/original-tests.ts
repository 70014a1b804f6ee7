import type { Evidence } from "../evidence/evidence.js";
import { failuresIn } from "../evidence/lists.js";
import { editOf } from "../experiments/edits.js";
import { about, causeOf, type Rule } from "./rule.js";

const CODE = "original_test_fails";

export const originalTests: Rule<Evidence> = {
  codes: {
    [CODE]: {
      meaning: "A test fails on the changed code as it was first written, and passes only as the change rewrote it.",
      remedy: "Read the edit to the test. If the new behaviour is meant, pass --accept original_test_fails:PATTERN.",
    },
  },
  inspect(evidence) {
    const severity = evidence.settings.frozen_tests ? "error" : "warning";
    const named = evidence.originalFailures
      .toSorted((a, b) => (a.id < b.id ? -1 : 1))
      .map((test) => {
        const edit = editOf(test, evidence.text);
        const how = edit ? `; in the test, ${edit.text}` : "";
        const found = about(
          test,
          CODE,
          severity,
          `fails on the changed code as it was first written${causeOf(test)}${how}`,
        );
        return edit?.line ? { ...found, path: edit.path, line: edit.line } : found;
      });
    const message = "the test command fails on the changed code with the tests as they were";
    return failsUnnamed(evidence) ? [...named, { code: CODE, severity, message }] : named;
  },
};

/** The original tests fail on the head, and no report says which. */
function failsUnnamed({ runs, changes, isTest }: Evidence): boolean {
  const { base, head, head_with_original_tests: original } = runs;
  // A partial run can fail just because it is partial, as with a coverage threshold.
  if (!head.passed || original.passed || original.selected || failuresIn(original).length > 0) return false;
  const editsOldTests = changes.some(({ kind, path }) => kind !== "added" && isTest(path));
  // Where the change brings the very first tests, there are no originals to pass.
  return base.passed || (editsOldTests && original.tests === null);
}
