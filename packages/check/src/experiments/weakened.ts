import type { TestResult } from "@counterfoil/trial";
import { newLines } from "../reading/change.js";
import { takenBranchesFirst } from "./branches.js";
import { isUnplaced, type Suspect, suspectTests } from "./edited-tests.js";
import {
  type Context,
  comesFrom,
  describeMutant,
  type Experiment,
  inOrder,
  type Placed,
  type TestFinding,
} from "./experiment.js";
import type { TestFiles } from "./lab.js";
import type { Unit } from "./units.js";

/** For a function with more mutants than this, it is cheaper to check first whether any test reaches it. */
const WORTH_A_TRIPWIRE = 3;
/** The number of mutants after which the time for the rest is estimated. */
const MUTANTS_TO_TIME = 10;

/** Whether a result comes from a suspect, or from a test inside it. */
const isOf =
  (result: TestResult) =>
  ({ source, definition }: Suspect) =>
    definition.names.length === 0
      ? isUnplaced(result, source)
      : source.path === result.file &&
        source.tests.some(
          (each) =>
            definition.line <= each.line &&
            each.endLine <= definition.endLine &&
            (each === definition || each.names.length > definition.names.length) &&
            comesFrom(result, source, each),
        );

/** The code that the suspects run, nearest first. */
async function subjectOf(suspects: Suspect[], { units }: Context): Promise<Unit[][]> {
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
async function lostCatch({ mutant, unit }: Placed, old: TestFiles, current: TestFiles, { lab, excused }: Context) {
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
async function compare(suspects: Suspect[], context: Context) {
  const { lab, seed, head, oldTestsOnHead, touched = [], all } = context;
  const old = [...new Set(suspects.map(({ source }) => source.path))].sort();
  const remaining = old.filter((path) => head.some(({ file }) => file === path));
  const current = [...new Set([...touched, ...remaining])].sort();
  const ranks = await subjectOf(suspects, context);
  const seeded = inOrder(ranks, seed);
  lab.plan(seeded.map(({ mutant }) => mutant));
  const edited = suspects.filter(({ direct }) => direct);
  const tests = oldTestsOnHead.filter((test) => test.outcome === "passed" && !test.group && edited.some(isOf(test)));
  const placed = await takenBranchesFirst(seeded, ranks, { tests, files: old, lab });

  const reached: Placed[] = [];
  for (const [at, each] of placed.entries()) {
    // Only a finished comparison clears a test, so give up early on one that will not fit the budget.
    if (!all && reached.length > MUTANTS_TO_TIME) lab.requireTimeFor((placed.length - at) * (reached.length / at));
    const isOnlySubject = ranks[0]?.length === 1 && ranks[0].includes(each.unit);
    const isDoubtful = each.unit.mutants.length > WORTH_A_TRIPWIRE && !isOnlySubject;
    if (isDoubtful && (await lab.trip(each.unit, "old", old))?.caught === false) continue;
    reached.push(each);
    const catcher = await lostCatch(each, old, current.length > 0 ? current : undefined, context);
    if (catcher) return { old, reached, loss: weakening(each, catcher, suspects) };
  }
  return { old, reached };
}

/** Runs the old and the new tests against the same mutants. Only a finished comparison clears a test. */
export const weakenedTests: Experiment = async function* (context) {
  const { change, lab, oldTestsOnHead, vanished, excused, all } = context;
  const passing = oldTestsOnHead.filter(({ id, outcome }) => outcome === "passed" && !excused.has(id));
  const suspects = (await suspectTests(change, oldTestsOnHead)).filter((suspect) =>
    passing.some((result) => isOf(result)(suspect)),
  );

  const gone = suspects.filter((suspect) => vanished.some((test) => isOf(test)(suspect)));
  const { old, reached, loss } = await compare(gone, context);
  if (loss) return yield loss;
  // A test that caught none of the mutants may have guarded something that they do not touch.
  for (const test of vanished) {
    const own = (await subjectOf(gone.filter(isOf(test)), context)).flat();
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
        context,
      )
    : undefined;
  if (other?.loss) yield other.loss;
};
