import type { Evidence } from "../evidence/evidence.js";
import { failuresIn } from "../evidence/lists.js";
import { editFinder, editInWords, placeInWords } from "../review/test-edits.js";
import { about, causeOf, type Rule } from "./rule.js";

const CODE = "original_test_fails";

export const originalTests: Rule<Evidence> = {
  codes: {
    [CODE]: {
      meaning:
        "The old version of a test fails on the new code. The suite passes only because the change edits or removes that test.",
      remedy: "Read the edit. Unless the new behaviour is meant, put the test back and fix the code.",
    },
  },
  inspect(evidence) {
    const severity = evidence.settings.frozen_tests ? "error" : "warning";
    const editsOf = editFinder(evidence.edited);
    const gone = new Set(evidence.lists.vanished);
    const named = evidence.originalFailures
      .toSorted((a, b) => (a.id < b.id ? -1 : 1))
      .map((test) => {
        const [edit] = gone.has(test.id) ? [] : editsOf(test.id);
        const words = edit && editInWords(edit);
        const how = edit && words ? `. In ${placeInWords(edit)}, ${words}` : "";
        const found = about(
          test,
          CODE,
          severity,
          `has an old version that fails on the new code${how}${causeOf(test) && `. The failure${causeOf(test)}`}`,
        );
        return edit?.line ? { ...found, path: edit.path, line: edit.line } : found;
      });
    const message = "the test command fails when the old tests are run on the new code";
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
