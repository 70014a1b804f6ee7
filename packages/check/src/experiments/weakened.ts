import { orderFaults } from "@counterfoil/mutate";
import type { TestResult } from "@counterfoil/trial";
import { newLines } from "../reading/change.js";
import { type Suspect, suspectTests } from "./edited-tests.js";
import {
  comesFrom,
  describeFault,
  type Experiment,
  type Placed,
  type Setting,
  type TestFinding,
} from "./experiment.js";
import type { Selection } from "./lab.js";
import type { Unit } from "./units.js";

/** A function with more faults than this is first asked whether the tests reach it at all. */
const WORTH_A_TRIPWIRE = 3;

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

/** The old test that catches a fault which no new test does. It must do so twice. */
async function lostCatch({ fault, unit }: Placed, old: Selection, current: Selection, { lab, excused }: Setting) {
  const onNew = await lab.plant(fault, unit, "new", current);
  if (onNew.caught || !onNew.built) return undefined;
  const failed = (await lab.plant(fault, unit, "old", old)).failed.filter(({ id }) => !excused.has(id));
  if (failed.length === 0 || (await lab.plant(fault, unit, "new", undefined)).caught) return undefined;
  const again = await lab.plant(fault, unit, "old", old, 2);
  return again.failed.find(({ id }) => failed.some((first) => first.id === id));
}

function weakening({ fault }: Placed, catcher: TestResult, suspects: Suspect[]): TestFinding {
  const suspect = suspects.find(isOf(catcher)) ?? suspects[0];
  const cause = suspect?.cause;
  const successor = cause?.now?.tests.find(({ names }) => names.join() === suspect?.definition.names.join());
  const edits = cause ? [...newLines(cause)] : [];
  const within = edits.find((line) => successor && successor.line <= line && line <= successor.endLine);
  const line = suspect?.direct ? (within ?? successor?.line ?? edits[0]) : (edits[0] ?? successor?.line);
  const message = `the tests no longer catch this bug: ${describeFault(fault)}. Before the change, ${catcher.id} caught it`;
  return { code: "tests_weakened", severity: "warning", path: cause?.path, line, test: catcher.id, message };
}

/** Sets the old tests beside the new ones, on the same faults. Only a comparison that reaches its end clears a test. */
export const weakenedTests: Experiment = async function* (setting) {
  const { change, lab, seed, oldTestsOnHead, vanished, head, touched } = setting;
  const passing = oldTestsOnHead.filter(({ id, outcome }) => outcome === "passed" && !setting.excused.has(id));
  const suspects = (await suspectTests(change, oldTestsOnHead)).filter((suspect) =>
    passing.some((result) => isOf(result)(suspect)),
  );
  const old = [...new Set(suspects.map(({ source }) => source.path))].sort();
  const remaining = old.filter((path) => head.some(({ file }) => file === path));
  const current = [...new Set([...(touched ?? []), ...remaining])].sort();
  const ranks = await subjectOf(suspects, setting);
  const homes = new Map(ranks.flat().flatMap((unit) => unit.faults.map((fault) => [fault, unit])));
  const faults = [
    ...new Set(
      ranks.flatMap((rank) =>
        orderFaults(
          rank.flatMap((unit) => unit.faults),
          seed,
        ),
      ),
    ),
  ];
  const placed = faults.flatMap((fault) => {
    const unit = homes.get(fault);
    return unit ? { fault, unit } : [];
  });
  lab.plan(faults);

  const reached: Placed[] = [];
  for (const each of placed) {
    const isDoubtful =
      each.unit.faults.length > WORTH_A_TRIPWIRE && (ranks[0]?.length !== 1 || !ranks[0].includes(each.unit));
    if (isDoubtful && (await lab.trip(each.unit, "old", old))?.caught === false) continue;
    reached.push(each);
    const catcher = await lostCatch(each, old, current.length > 0 ? current : undefined, setting);
    if (catcher) return yield weakening(each, catcher, suspects);
  }

  // A test that caught none of the faults may have guarded something that they do not touch.
  for (const test of vanished.filter(({ id }) => passing.some((result) => result.id === id))) {
    const own = (await subjectOf(suspects.filter(isOf(test)), setting)).flat();
    const candidates = own.flatMap((unit) => reached.filter((each) => each.unit === unit));
    for (const { fault, unit } of candidates) {
      if (!(await lab.plant(fault, unit, "old", old)).failed.some(({ id }) => id === test.id)) continue;
      const message = `${test.id} is gone, but the new tests catch every planted fault that the old ones did, of ${reached.length} tried`;
      yield { code: "test_rewritten", severity: "info", path: test.file, test: test.id, message };
      break;
    }
  }
};
