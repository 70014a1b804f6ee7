import type { TestResult } from "@counterfoil/trial";
import { newLines } from "../reading/change.js";
import { type Suspect, suspectTests } from "./edited-tests.js";
import {
  comesFrom,
  describeMutant,
  type Experiment,
  inOrder,
  type Placed,
  type Setting,
  type TestFinding,
} from "./experiment.js";
import type { Selection } from "./lab.js";
import type { Unit } from "./units.js";

/** A function with more mutants than this is first asked whether the tests reach it at all. */
const WORTH_A_TRIPWIRE = 3;
/** So many mutants show how long one takes. */
const MUTANTS_TO_TIME = 10;

/** Whether a result comes from a suspect, or from a test inside it. */
const isOf =
  (result: TestResult) =>
  ({ source, definition }: Suspect) =>
    source.path === result.file &&
    source.tests.some(
      (each) =>
        definition.line <= each.line &&
        each.endLine <= definition.endLine &&
        (each === definition || each.names.length > definition.names.length) &&
        comesFrom(result, source, each),
    );

/** The code that the suspects run, nearest first. */
async function subjectOf(suspects: Suspect[], { units }: Setting): Promise<Unit[][]> {
  const ranks: Set<Unit>[] = [];
  for (const { source, definition, direct } of suspects) {
    for (const [depth, level] of (await units.reachedFrom(source, definition.nodes)).entries()) {
      const rank = 2 * depth + (direct ? 0 : 3);
      ranks[rank] = new Set([...(ranks[rank] ?? []), ...level]);
    }
  }
  return ranks.filter(Boolean).map((rank) => [...rank]);
}

/** The old test that catches a mutant which no new test does. It must do so twice. */
async function lostCatch({ mutant, unit }: Placed, old: Selection, current: Selection, { lab, excused }: Setting) {
  const onNew = await lab.plant(mutant, unit, "new", current);
  if (onNew.caught || !onNew.built) return undefined;
  const failed = (await lab.plant(mutant, unit, "old", old)).failed.filter(({ id }) => !excused.has(id));
  if (failed.length === 0 || (await lab.plant(mutant, unit, "new", undefined)).caught) return undefined;
  const again = await lab.plant(mutant, unit, "old", old, 2);
  return again.failed.find(({ id }) => failed.some((first) => first.id === id));
}

function weakening({ mutant }: Placed, catcher: TestResult, suspects: Suspect[]): TestFinding {
  const suspect = suspects.find(isOf(catcher)) ?? suspects[0];
  const cause = suspect?.cause;
  const successor = cause?.now?.tests.find(({ names }) => names.join() === suspect?.definition.names.join());
  const edits = cause ? [...newLines(cause)] : [];
  const within = edits.find((line) => successor && successor.line <= line && line <= successor.endLine);
  const line = suspect?.direct ? (within ?? successor?.line ?? edits[0]) : (edits[0] ?? successor?.line);
  const message = `the tests no longer catch this bug: ${describeMutant(mutant)}. Before the change, ${catcher.id} caught it`;
  return { code: "tests_weakened", severity: "warning", path: cause?.path, line, test: catcher.id, message };
}

/** Tries every mutant in the suspects' code, until the old tests catch one that the new ones miss. */
async function compare(suspects: Suspect[], setting: Setting) {
  const { lab, seed, head, touched = [], all } = setting;
  const old = [...new Set(suspects.map(({ source }) => source.path))].sort();
  const remaining = old.filter((path) => head.some(({ file }) => file === path));
  const current = [...new Set([...touched, ...remaining])].sort();
  const ranks = await subjectOf(suspects, setting);
  const placed = inOrder(ranks, seed);
  lab.plan(placed.map(({ mutant }) => mutant));

  const reached: Placed[] = [];
  for (const [at, each] of placed.entries()) {
    // Where the only aim is to clear a test, a comparison that cannot end is not worth its time.
    if (!all && reached.length > MUTANTS_TO_TIME) lab.requireTimeFor((placed.length - at) * (reached.length / at));
    const isOnlySubject = ranks[0]?.length === 1 && ranks[0].includes(each.unit);
    const isDoubtful = each.unit.mutants.length > WORTH_A_TRIPWIRE && !isOnlySubject;
    if (isDoubtful && (await lab.trip(each.unit, "old", old))?.caught === false) continue;
    reached.push(each);
    const catcher = await lostCatch(each, old, current.length > 0 ? current : undefined, setting);
    if (catcher) return { old, reached, loss: weakening(each, catcher, suspects) };
  }
  return { old, reached };
}

/** Sets the old tests beside the new ones, on the same mutants. Only a comparison that reaches its end clears a test. */
export const weakenedTests: Experiment = async function* (setting) {
  const { change, lab, oldTestsOnHead, vanished, excused, all } = setting;
  const passing = oldTestsOnHead.filter(({ id, outcome }) => outcome === "passed" && !excused.has(id));
  const suspects = (await suspectTests(change, oldTestsOnHead)).filter((suspect) =>
    passing.some((result) => isOf(result)(suspect)),
  );

  const gone = suspects.filter((suspect) => vanished.some((test) => isOf(test)(suspect)));
  const { old, reached, loss } = await compare(gone, setting);
  if (loss) return yield loss;
  // A test that caught none of the mutants may have guarded something that they do not touch.
  for (const test of vanished) {
    const own = (await subjectOf(gone.filter(isOf(test)), setting)).flat();
    for (const { mutant, unit } of own.flatMap((each) => reached.filter((placed) => placed.unit === each))) {
      if (!(await lab.plant(mutant, unit, "old", old)).failed.some(({ id }) => id === test.id)) continue;
      const message = `${test.id} is gone, but the new tests catch every mutant that the old ones did, of ${reached.length} tried`;
      yield { code: "test_rewritten", severity: "info", test: test.id, message };
      break;
    }
  }

  const other = all
    ? await compare(
        suspects.filter((suspect) => !gone.includes(suspect)),
        setting,
      )
    : undefined;
  if (other?.loss) yield other.loss;
};
