// Does any test notice a bug in the lines that the change writes?

import { inTurns, isCaught, isMissed, type Planting, type Result } from "@counterfoil/experiment/internal";
import { type Mutant, orderMutants } from "@counterfoil/mutate";
import { consequenceOf, resultsOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { ChangedCode } from "./changed-code.js";
import { type Context, describeMutant, type TestFinding } from "./experiment.js";
import type { ChangedUnit } from "./new-logic.js";
import { patchOf } from "./old-bugs.js";
import { mutantOf } from "./outcomes.js";

/** Fewer mutants than this are a detail, and not logic. */
const ENOUGH = 3;
/** How many ways each result is made wrong. */
const VARIANTS = 3;
/** Each of these takes the code loaded anew, for every test file that may use it. */
const STATIC_FILES = 3;

const isLogic = ({ node }: ChangedUnit, mutants: Mutant[]) =>
  node.kind === "function" &&
  mutants.length >= ENOUGH &&
  mutants.some(({ kind }) => /condition|operator|boundary/.test(kind));

/** A new function's mutants, without those in its error handling: a test can catch those and never check the result. */
function mainMutants(unit: ChangedUnit, mutants: Mutant[]): Mutant[] {
  const failsOut = (node: SyntaxNode) =>
    node.kind === "throw" || /^panic|^return\b.*\b(Err\w*|err|errors\.New|Errorf)\b/.test(node.text);
  const guards = unit.node
    .all("branch")
    .filter((branch) => !branch.child("alternative") && consequenceOf(branch).some(failsOut));
  const main = mutants.filter(
    ({ start, replacement }) =>
      !replacement.startsWith("error(") && !guards.some((guard) => guard.start <= start && start < guard.end),
  );
  return main.length < mutants.length && unit.isNew && resultsOf(unit.node).length > 0 && isLogic(unit, main)
    ? main
    : mutants;
}

/** Reports each function whose new logic no test checks, and each single mutant that survives. */
export async function untestedLogic(context: Context, { units, planting, first }: ChangedCode): Promise<TestFinding[]> {
  const { experiment, now } = context;
  const all = [...units.values()].flat();
  const results = new Map<Mutant, Result>();
  const tryAll = async (mutants: Mutant[], isLast: boolean) => {
    experiment.plan(mutants);
    await inTurns(
      orderMutants(mutants),
      ({ path }) => path,
      async (mutant) => {
        if (!experiment.isOutOfTime) results.set(mutant, await tryEverywhere(context, planting, mutant, isLast));
      },
    );
  };
  // The changed tests go first. The others need a map of the whole suite, which is spared if nothing is left for them.
  await tryAll(all, first === now.tests);
  const left = all.filter(
    (mutant) => results.get(mutant)?.outcome !== "asserted" && results.get(mutant)?.outcome !== "unbuilt",
  );
  const needsMore = (mutant: Mutant) => !isCaught(results.get(mutant) ?? { outcome: "untried", catchers: [] });
  if (first !== now.tests && left.some(needsMore)) {
    for (const mutant of left.filter(needsMore)) results.delete(mutant);
    if (await planting.map(now, now.tests))
      await tryAll(
        left.filter((mutant) => !results.has(mutant)),
        true,
      );
  }

  const survives = (mutant: Mutant) => isMissed(results.get(mutant) ?? { outcome: "untried", catchers: [] });
  const found: TestFinding[] = [];
  for (const [unit, own] of units) {
    const mutants = mainMutants(unit, own);
    const survivors = orderMutants(mutants.filter(survives));
    const outcomes = mutants.map((mutant) => results.get(mutant)?.outcome ?? "untried");
    // Any test that calls a new function fails when it crashes, whatever the test checks.
    const needsAssertion = unit.isNew && resultsOf(unit.node).length > 0;
    const crashes = outcomes.includes("crashed") || outcomes.includes("hung");
    const isTested = outcomes.includes("asserted") || outcomes.includes("untried") || (crashes && !needsAssertion);
    const [example] = survivors;
    if (!isLogic(unit, own) || isTested || !example || survivors.length < ENOUGH) continue;
    if (!isMissed(await experiment.confirm(now, example))) continue;
    const why = outcomes.every((outcome) => outcome === "unreached" || outcome === "unbuilt")
      ? "no test runs it"
      : `the tests pass with each of ${survivors.length} mutants planted in ${mutants === own ? "it" : "its main path"}`;
    const proviso = crashes ? ", and fail only where a mutant makes it crash" : "";
    const message = `${unit.name} has new logic, and ${why}${proviso}. One mutant that they miss: ${describeMutant(example)}`;
    found.push({
      code: "change_untested",
      severity: "warning",
      path: unit.source.path,
      line: Math.min(...mutants.map(({ line }) => line)),
      message,
      mutant: mutantOf({ ...example, patch: await patchOf(context, await experiment.textsOf(example)) }),
    });
  }
  await planting.close();
  const shown = all.filter(survives).map(({ path, line, description }): TestFinding => {
    return { code: "mutant_survived", severity: "info", path, line, message: `no test fails when ${description}` };
  });
  return [...found, ...shown];
}

/** `isLast` says that every test has been mapped. */
async function tryEverywhere(
  { now, touched }: Context,
  planting: Planting,
  mutant: Mutant,
  isLast: boolean,
): Promise<Result> {
  const seen = planting.reaching(now, mutant);
  if (seen.length === 0 && planting.isStatic(mutant)) {
    const tests = planting.mapped(now, isLast ? now.tests : touched);
    const files = [...new Set(tests.map(({ file }) => file))];
    const first = tests.filter(({ file }) => files.slice(0, STATIC_FILES).includes(file));
    const result = await planting.try(now, mutant, first);
    return isCaught(result) || files.length <= STATIC_FILES ? result : { outcome: "untried", catchers: [] };
  }
  const variants = await planting.refined(mutant, VARIANTS);
  let result = await planting.try(now, variants[0] ?? mutant, seen, { countsAs: mutant });
  for (const variant of variants.slice(1))
    if (!isCaught(result)) result = await planting.try(now, variant, seen, { countsAs: mutant });
  return result;
}
