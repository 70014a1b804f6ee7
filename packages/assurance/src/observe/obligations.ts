import { groupBy } from "@counterfoil/core/internal";
import type { Obligation } from "../document/model.js";
import { plantMutants } from "../plant/plant-mutants.js";
import { ProductCode } from "../plant/product-code.js";
import { findBaselines } from "./baselines.js";
import type { Bench } from "./bench.js";
import { isAtOrUnder } from "./bench.js";
import { type Conclusion, conclude, type Design } from "./conclude.js";
import { type Evaluator, evaluatorFinder, suiteEvaluator, testOptions } from "./evaluators.js";
import { falsify, type Obstacle, PLANTED, treePath } from "./falsifier.js";
import { baselineCause, type Oracle, type OracleRuns, selectionOf } from "./oracle.js";
import { oracleAt, type Place, placeOf } from "./ownership.js";

export type ReadyObligation = Obligation & Required<Pick<Obligation, "oracle" | "falsifier" | "environment_refs">>;

interface Step {
  obligation: ReadyObligation;
  design: Design;
  place: Place;
  oracle: Oracle;
  evaluator?: Evaluator;
  /** Its evaluator runs more than its own tests. */
  isNarrowed: boolean;
  runs: OracleRuns;
}

/** Runs each obligation's oracle on the tree and, if it passes there, under its falsifier. */
export async function observeObligations(
  bench: Bench,
  plan: { obligation: ReadyObligation; environments: string[] }[],
  onDone: (count: number) => void,
): Promise<Conclusion[]> {
  const [ownEvaluator, shared] = [evaluatorFinder(bench.config), await suiteEvaluator(bench)];
  const stepOf = async ({ obligation, environments }: (typeof plan)[number]): Promise<Step> => {
    const { id, oracle, falsifier } = obligation;
    const place = await placeOf(oracle.evaluator_ref, bench.project);
    const own = ownEvaluator(place.path);
    const obstacle = obstacleTo(bench, place, own ?? shared);
    const evaluator = obstacle ? undefined : (own ?? shared);
    const { kind, ref } = falsifier;
    return {
      obligation,
      design: { id, environments, ref: place.ref, command: evaluator?.command, falsifier: { kind, ref } },
      place,
      oracle: oracleAt(place, bench.project.paths, own !== undefined),
      evaluator,
      isNarrowed: !own || place.test !== undefined,
      runs: { obstacle },
    };
  };
  const steps = await Promise.all(plan.map(stepOf));
  const code = new ProductCode(
    bench.project,
    steps.map(({ place }) => place.path),
  );
  for (const group of groupBy(steps, ({ evaluator }) => JSON.stringify(evaluator)).values()) {
    const evaluator = group[0]?.evaluator;
    if (evaluator) await runTogether(bench, code, evaluator, group, onDone);
    else onDone(group.length);
  }
  for (const { evaluator, place, runs } of steps) {
    const isLeftOut =
      runs.baseline?.exitCode === 0 &&
      !oracleAt({ ...place, test: undefined }, bench.project.paths, false).testsIn(runs.baseline).length;
    if (evaluator === shared && isLeftOut) runs.obstacle = noEvaluator(place.path);
  }
  return steps.map(({ design, oracle, runs }) => conclude(design, oracle, runs, bench.redactor));
}

function obstacleTo({ project }: Bench, { path }: Place, evaluator: Evaluator | undefined): Obstacle | undefined {
  if (!project.paths.some((each) => isAtOrUnder(each, path)))
    return { cause: "oracle_missing", message: `the oracle ${path} is missing, or git ignores it` };
  // A leading ./ is no guard: the test runner of Node 24 drops it, and its child process then sees a flag.
  if (path.startsWith("-"))
    return { cause: "no_evaluator", message: `a runner would read ${path} as a flag; rename it` };
  if (evaluator) return undefined;
  return noEvaluator(path);
}

function noEvaluator(path: string): Obstacle {
  const example = JSON.stringify({ evaluators: [{ match: path, command: ["node", "--test", "{ref}"] }] });
  const message = `cannot tell how to run ${path}; add to counterfoil.json, for example, ${example}`;
  return { cause: "no_evaluator", message };
}

async function runTogether(
  bench: Bench,
  code: ProductCode,
  evaluator: Evaluator,
  steps: Step[],
  onDone: (count: number) => void,
): Promise<void> {
  const { source, tree } = bench;
  const suite = source.suite(testOptions(bench, evaluator));
  const narrowed = steps.filter(({ isNarrowed }) => isNarrowed).map(({ oracle }) => oracle);
  const files = steps.flatMap(({ oracle }) => oracle.defined.map(({ file }) => ({ file })));
  const first = await suite.run(tree, narrowed.length === steps.length ? { only: files } : {});
  const baselines = await findBaselines(suite, tree, narrowed, first);
  for (const step of steps) step.runs = baselines.get(step.oracle) ?? { baseline: first };

  const passing = steps.filter(
    ({ oracle, runs }) => runs.baseline && !runs.obstacle && !baselineCause(oracle, runs.baseline),
  );
  onDone(steps.length - passing.length);
  const planted = passing.filter(({ design }) => design.falsifier.kind === PLANTED);
  for (const step of passing.filter((each) => !planted.includes(each))) {
    const { oracle, runs, obligation, place, isNarrowed } = step;
    const fault = await falsify(bench, obligation.falsifier, place.path);
    const only = isNarrowed ? selectionOf(oracle.testsIn(runs.baseline ?? first)) : undefined;
    if ("cause" in fault) runs.obstacle = fault;
    else runs.falsified = await source.test(fault.tree, { ...testOptions(bench, evaluator, fault.fixture), only });
    onDone(1);
  }
  const subjects = planted.map(({ oracle, runs, design }) => ({
    oracle,
    runs,
    within: treePath(design.falsifier.ref),
  }));
  await plantMutants(bench, code, suite, subjects, onDone);
}
