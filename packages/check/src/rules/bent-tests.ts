import type { Evidence } from "../evidence/evidence.js";
import { idsWhere } from "../evidence/lists.js";
import type { TestFinding } from "../experiments/experiment.js";
import { editFinder, editInWords } from "../review/test-edits.js";

/** Tests whose old form fails before and after the change, and whose new form passes even on the old code. */
export function bentTests({ runs, originalFailures, edited }: Evidence): TestFinding[] {
  const editsOf = editFinder(edited);
  const wasRed = idsWhere(runs.base, ({ outcome }) => outcome === "failed");
  const needsTheCode = idsWhere(runs.base_with_tests, ({ outcome }) => outcome === "failed");
  const isGreen = idsWhere(runs.head, ({ outcome }) => outcome === "passed");
  return originalFailures
    .filter(
      ({ id, group, derived }) => !group && !derived && wasRed.has(id) && isGreen.has(id) && !needsTheCode.has(id),
    )
    .map((test) => {
      const [edit] = editsOf(test.id);
      const how = (edit && editInWords(edit)) ?? "a helper or data that it uses was edited";
      const message = `${test.id} was failing, and passes only because the tests were edited: ${how}`;
      return {
        code: "test_bent",
        severity: "warning",
        test: test.id,
        message,
        ...(edit?.line && { path: edit.path, line: edit.line }),
      };
    });
}
