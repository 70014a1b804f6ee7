// A line of the receipt for each test that the change adds, edits or removes.
import { shortened } from "@counterfoil/core/internal";
import type { CheckReceipt } from "@counterfoil/receipts";
import type { Evidence } from "../evidence/evidence.js";
import { idsWhere } from "../evidence/lists.js";
import type { EditedTest } from "../experiments/edited-test.js";
import { touchedTests } from "../experiments/edited-tests.js";
import { idOf, mutantOf } from "../experiments/outcomes.js";
import type { Masks } from "../masks.js";
import { editsOf, sizeOf } from "./test-edits.js";

type Extensions = NonNullable<CheckReceipt["extensions"]>;

const MOST = { tests: 1000, lines: 12, characters: 240 };

function editedRecord(test: EditedTest, masks: Masks) {
  const { outcome = "undecided", bug, reason, isRemoved, results } = test;
  const edits = isRemoved ? [] : editsOf(test);
  const edit = edits.find((each) => sizeOf(each) > 0);
  const shown = (lines: string[]) =>
    lines.slice(0, MOST.lines).map((line) => shortened(masks.code(line), MOST.characters));
  const isOwn = edit ? /^(test|names)$/.test(edit.kind) : test.direct;
  return {
    test: masks.message(bug?.catcher.id ?? idOf(test)),
    results: results.length,
    change: isRemoved ? ("removed" as const) : isOwn ? ("edited" as const) : ("support" as const),
    cause: edit?.path ?? test.cause.path,
    outcome,
    ...(reason && { reason: masks.message(reason) }),
    ...(edit?.line && { line: edit.line }),
    ...(edit && !masks.isPrivate(edit.path) && { before: shown(edit.before), after: shown(edit.after) }),
    ...(bug && { mutant: masks.mutant(mutantOf(bug)) }),
  };
}

function addedRecords({ runs, lists, shown = [], text, changes, isTest }: Evidence, masks: Masks) {
  const old = new Set(
    [runs.base, runs.head_with_original_tests].flatMap(({ tests }) => tests ?? []).map(({ id }) => id),
  );
  const ranBefore = idsWhere(runs.base, () => true);
  // Where the base gave no whole report, only a test's text shows that it is new.
  const isWhole = runs.base.tests !== null && !runs.base.problem && !runs.base.stoppedEarly;
  const tests = isWhole ? (runs.head.tests ?? []) : touchedTests(text, runs.head.tests ?? []);
  const hasNewTests = changes.some(({ path }) => isTest(path));
  const [fixed, hollow] = [
    new Set(lists.fixed),
    new Set(shown.map(({ code, test }) => code === "test_hollow" && test)),
  ];
  const outcomes = ["fails", "hollow", "skipped", "needs_change", "passes"] as const;
  const outcomeOf = (id: string, outcome: string): (typeof outcomes)[number] => {
    if (outcome !== "passed") return outcome === "failed" ? "fails" : "skipped";
    return hollow.has(id) ? "hollow" : fixed.has(id) ? "needs_change" : "passes";
  };
  return tests
    .filter(({ id, group }) => !group && !(hasNewTests ? old : ranBefore).has(id))
    .map(({ id, outcome }) => ({ id, outcome: outcomeOf(id, outcome) }))
    .sort((a, b) => outcomes.indexOf(a.outcome) - outcomes.indexOf(b.outcome))
    .slice(0, MOST.tests)
    .map(({ id, outcome }) => ({ test: masks.message(id), outcome }));
}

export function changedTestRecords(evidence: Evidence, masks: Masks): Extensions {
  const needsPerson = ({ outcome }: EditedTest) => Number(outcome !== "no_weaker");
  const edited = (evidence.edited ?? []).toSorted((a, b) => needsPerson(b) - needsPerson(a)).slice(0, MOST.tests);
  const added = addedRecords(evidence, masks);
  return {
    ...(added.length > 0 && { added_tests: added }),
    ...(edited.length > 0 && { edited_tests: edited.map((test) => editedRecord(test, masks)) }),
  };
}
