// What came of each edited test, as findings and as the receipt's record.
import type { EditedTestsExtension } from "@counterfoil/receipts";
import { newLines } from "../reading/change.js";
import { type EditedTest, successorOf } from "./edited-tests.js";
import type { TestFinding } from "./experiment.js";

const MAX_RECORDED = 1000;
const MAX_PATCH = 20_000;

const idOf = ({ results: [first], source, definition }: EditedTest) =>
  first?.id ?? `${source.path}::${definition.names.join(" > ")}`;

/** The first new line of the test itself, or else of the helper or data that changed. */
function placeOf(test: EditedTest): { path: string; line?: number } {
  const { cause, direct } = test;
  const [successor, edits] = [successorOf(test), [...newLines(cause)]];
  const within = edits.find((line) => successor && successor.line <= line && line <= successor.endLine);
  return { path: cause.path, line: direct ? (within ?? successor?.line ?? edits[0]) : edits[0] };
}

/** `mayBeRenamed` says that the change adds a skipped test, which a removed one could have become. */
export function outcomeFindings(
  edited: readonly EditedTest[],
  vanished: ReadonlySet<string>,
  mayBeRenamed: boolean,
): TestFinding[] {
  return edited.flatMap((test): TestFinding | TestFinding[] => {
    const { outcome, bug, reason, direct, cause, results } = test;
    if (bug) {
      const message = `the tests no longer catch this bug: ${bug.description} at ${bug.path}:${bug.line}. Before the change, ${bug.catcher.id} caught it`;
      return { code: "tests_weakened", severity: "warning", ...placeOf(test), test: bug.catcher.id, message };
    }
    const gone = results.filter(({ id }) => vanished.has(id));
    // A test that is gone has a finding already.
    if (outcome === "undecided" && (gone.length === 0 || gone.length < results.length)) {
      const message = `${idOf(test)} ${direct ? "was edited" : `uses ${cause.path}, which was edited`}, and it is not known whether it got weaker: ${reason}`;
      return { code: "test_undecided", severity: "warning", ...placeOf(test), test: idOf(test), message };
    }
    return (outcome === "no_weaker" && test.isReplaced && !mayBeRenamed ? gone : []).map(({ id }) => {
      const message = `${id} is gone, but the tests in its place catch every mutant that it did`;
      return { code: "test_rewritten", severity: "info", test: id, message };
    });
  });
}

export function outcomeRecords(edited: readonly EditedTest[], mask: (text: string) => string): EditedTestsExtension {
  const records = edited.map((test) => {
    const { outcome = "undecided", bug, reason, isRemoved, direct, cause, results } = test;
    const { path, line, description, patch } = bug ?? {};
    return {
      test: mask(bug?.catcher.id ?? idOf(test)),
      results: results.length,
      change: isRemoved ? ("removed" as const) : direct ? ("edited" as const) : ("support" as const),
      cause: cause.path,
      outcome,
      ...(reason && { reason: mask(reason) }),
      ...(path &&
        line &&
        description && {
          mutant: {
            path,
            line,
            description: mask(description),
            ...(patch && patch.length <= MAX_PATCH && { patch: mask(patch) }),
          },
        }),
    };
  });
  const needsPerson = ({ outcome }: { outcome: string }) => Number(outcome !== "no_weaker");
  return records.sort((a, b) => needsPerson(b) - needsPerson(a)).slice(0, MAX_RECORDED);
}
