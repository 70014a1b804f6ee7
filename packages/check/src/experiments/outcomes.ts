// What came of each edited test, as findings.

import { newLines } from "../reading/change.js";
import type { ShownMutant } from "../rules/rule.js";
import type { EditedTest, LostBug } from "./edited-test.js";
import { successorOf } from "./edited-tests.js";
import type { TestFinding } from "./experiment.js";

const MAX_PATCH = 20_000;

export function mutantOf({ path, line, description, patch }: Omit<LostBug, "catcher">): ShownMutant {
  return { path, line, description, ...(patch.length <= MAX_PATCH && { patch }) };
}

export const idOf = ({ results: [first], source, definition }: EditedTest) =>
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
      const proof = { test: bug.catcher.id, message, mutant: mutantOf(bug), output: bug.catcher.message };
      return { code: "tests_weakened", severity: "warning", ...placeOf(test), ...proof };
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
