import { type Mutant, orderMutants } from "@counterfoil/mutate";
import { consequenceOf, resultsOf, type SyntaxNode } from "@counterfoil/syntax";
import { type Context, describeMutant, type Experiment } from "./experiment.js";
import { isCrash } from "./failures.js";
import type { Result, TestFiles } from "./lab.js";
import type { ChangedUnit } from "./new-logic.js";
import type { Unit } from "./units.js";

/** Fewer mutants than this are a detail, and not logic. */
const ENOUGH = 3;

const isLogic = ({ unit, mutants }: ChangedUnit) =>
  unit.node.kind === "function" &&
  mutants.length >= ENOUGH &&
  mutants.some(({ kind }) => /condition|operator|boundary/.test(kind));

/** The test files that run a function. Undefined if that is unknown, and empty if none does. */
async function reaching(unit: Unit, { lab, head }: Context): Promise<TestFiles> {
  const result = await lab.trip(unit, "new", undefined);
  if (!result?.caught) return result && [];
  // A failure may end its process, and with it the tests that had yet to report.
  const passed = new Set(result.passed.map(({ id }) => id));
  const affected = head.filter(({ id, outcome, group }) => outcome === "passed" && !group && !passed.has(id));
  return affected.every(({ file }) => file)
    ? [...new Set(affected.flatMap(({ file }) => file ?? []))].sort()
    : undefined;
}

/** The changed tests go first, as they are the likeliest to catch it. */
async function tryEverywhere(mutant: Mutant, unit: Unit, context: Context): Promise<Result> {
  const { lab, touched } = context;
  const first = touched && (await lab.plant(mutant, unit, "new", touched));
  if (first && (first.caught || !first.built)) return first;
  const files = await reaching(unit, context);
  if (first && files?.every((file) => touched.includes(file))) return first;
  return lab.plant(mutant, unit, "new", files?.length ? files : undefined);
}

/** Go and Rust leave whole files and functions out of a build for another system. */
const isForAnotherBuild = ({ source, node }: Unit) =>
  /^\/\/go:build/m.test(source.text) ||
  /(^|[/_])(windows|win32|darwin|macos|wasm|plan9|\w*bsd)[/._]/.test(source.path) ||
  [node, ...node.ancestors()].some((each) =>
    /#\[cfg\([^\]]*\]\s*(#\[.*\]\s*)*$/.test(source.text.slice(Math.max(0, each.start - 200), each.start)),
  );

/** A new function's mutants, without those in its error handling: a test can catch those and never check the result. */
function mainMutants({ unit, mutants, isNew }: ChangedUnit): Mutant[] {
  const failsOut = (node: SyntaxNode) =>
    node.kind === "throw" || /^panic|^return\b.*\b(Err\w*|err|errors\.New|Errorf)\b/.test(node.text);
  const guards = unit.node
    .all("branch")
    .filter((branch) => !branch.child("alternative") && consequenceOf(branch).some(failsOut));
  const main = mutants.filter(
    ({ start, replacement }) =>
      !replacement.includes("error") && !guards.some((guard) => guard.start <= start && start < guard.end),
  );
  return main.length < mutants.length &&
    isNew &&
    resultsOf(unit.node).length > 0 &&
    isLogic({ unit, mutants: main, isNew })
    ? main
    : mutants;
}

export const untestedLogic: Experiment = async function* (context) {
  const { changed, lab, seed } = context;
  const logic = changed.filter((each) => isLogic(each) && !isForAnotherBuild(each.unit));
  lab.plan(logic.flatMap(({ mutants }) => mutants));
  for (const each of logic) {
    const [{ unit, isNew }, mutants] = [each, mainMutants(each)];
    const survivors: Mutant[] = [];
    // Any test that calls a new function fails when it crashes, whatever the test checks.
    const needsAssertion = isNew && resultsOf(unit.node).length > 0;
    let [tested, crashes, unreached] = [false, 0, false];
    for (const mutant of orderMutants(mutants, seed)) {
      const { built, caught, failed } = await tryEverywhere(mutant, unit, context);
      tested = caught && (!needsAssertion || failed.some((result) => !isCrash(result)));
      if (caught) crashes++;
      else if (built) survivors.push(mutant);
      unreached = crashes === 0 && survivors.length >= ENOUGH && (await reaching(unit, context))?.length === 0;
      if (tested || unreached) break;
    }
    const [first] = survivors;
    if (tested || !first || survivors.length < ENOUGH) continue;
    const why = unreached
      ? "no test runs it"
      : `the tests pass with each of ${survivors.length} mutants planted in ${mutants === each.mutants ? "it" : "its main path"}`;
    const proviso = crashes > 0 ? ", and fail only where a mutant makes it crash" : "";
    const message = `${unit.name} has new logic, and ${why}${proviso}. One mutant that they miss: ${describeMutant(first)}`;
    const line = Math.min(...mutants.map((mutant) => mutant.line));
    yield { code: "change_untested", severity: "warning", path: unit.source.path, line, message };
  }
};

/** Every mutant on the changed lines that no test catches. */
export const survivingMutants: Experiment = async function* (context) {
  const { changed, lab, seed } = context;
  const homes = new Map(changed.flatMap(({ unit, mutants }) => mutants.map((mutant) => [mutant, unit])));
  lab.plan([...homes.keys()]);
  for (const mutant of orderMutants([...homes.keys()], seed)) {
    const unit = homes.get(mutant);
    if (!unit || isForAnotherBuild(unit)) continue;
    const { built, caught } = await tryEverywhere(mutant, unit, context);
    const { path, line, description } = mutant;
    if (built && !caught)
      yield { code: "mutant_survived", severity: "info", path, line, message: `no test fails when ${description}` };
  }
};
