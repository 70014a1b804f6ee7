import { UsageError } from "@counterfoil/core/internal";
import { type Criterion, idOf } from "@counterfoil/criteria/internal";
import type { TestRun } from "@counterfoil/trial";
import { findBaselines } from "../observe/baselines.js";
import type { Bench, BenchOptions } from "../observe/bench.js";
import { type Conclusion, conclude } from "../observe/conclude.js";
import { type Evaluator, suiteEvaluator, testOptions } from "../observe/evaluators.js";
import { PLANTED } from "../observe/falsifier.js";
import { baselineCause, type Oracle, type OracleRuns } from "../observe/oracle.js";
import { plantMutants } from "../plant/plant-mutants.js";
import { ProductCode } from "../plant/product-code.js";
import { ENVIRONMENT } from "./account.js";
import { resultsByCriterion } from "./results.js";
import type { Survey } from "./specs.js";

export interface Observed {
  conclusion: Conclusion;
  /** Its tests that were skipped, or that the command did not run. */
  idle: string[];
}

/** What was seen of each criterion that has a test. */
export async function observeCriteria(
  bench: Bench,
  { targets, links, files }: Survey,
  options: BenchOptions & Partial<Evaluator>,
) {
  const { source, tree, project, redactor } = bench;
  const observed = new Map<Criterion, Observed>();
  const criteria = targets.map(({ criterion }) => criterion);
  const evaluator = files?.length === 0 ? undefined : await suiteEvaluator(bench, options);
  if (!evaluator) {
    if (criteria.every((each) => links.testsOf(each).length === 0)) return observed;
    const message = `cannot tell how this project runs its tests. Type counterfoil spec prove -- YOUR TEST COMMAND, or give counterfoil.json "test": ["YOUR", "COMMAND"]`;
    throw new UsageError("usage", message);
  }
  options.onStep?.("running the linked tests");
  const suite = source.suite(testOptions(bench, evaluator));
  const first = await suite.run(tree, { only: files?.map((file) => ({ file })) });
  const resultsIn = resultsByCriterion(project, links, criteria);
  const cited = criteria.flatMap((criterion, at) => {
    const oracle: Oracle = { defined: links.testsOf(criterion), testsIn: (run) => resultsIn(run).get(criterion) ?? [] };
    return oracle.defined.length + oracle.testsIn(first).length > 0 ? { criterion, oracle, id: `C-${at + 1}` } : [];
  });
  const baselines = await findBaselines(
    suite,
    tree,
    cited.map(({ oracle }) => oracle),
    first,
  );
  const passing = [...baselines].filter(
    ([oracle, { baseline, obstacle }]) => baseline && !obstacle && !baselineCause(oracle, baseline),
  );
  let done = cited.length - passing.length;
  options.onStep?.("judging criteria");
  const code = new ProductCode(
    project,
    first.tests?.flatMap(({ file }) => (file && project.has(file) ? file : [])) ?? [],
  );
  const subjects = passing.map(([oracle, runs]) => ({ oracle, runs, within: "." }));
  const endsAt = performance.now() / 1000 + bench.mutateSeconds;
  await plantMutants(bench, code, suite, subjects, (count) => {
    done += count;
    options.onProgress?.(done, cited.length, endsAt - performance.now() / 1000);
  });

  const shown = new Set<TestRun>();
  const keepsOutput = (run: TestRun) => !shown.has(run) && shown.add(run).size > 0;
  for (const { criterion, oracle, id } of cited) {
    const runs: OracleRuns = baselines.get(oracle) ?? {};
    const own = oracle.testsIn(runs.baseline ?? first);
    const written = links.testsOf(criterion);
    const ref = own[0]?.id ?? written.map(idOf)[0] ?? "";
    const design = {
      id,
      environments: [ENVIRONMENT],
      ref,
      command: evaluator.command,
      falsifier: { kind: PLANTED, ref: "." },
    };
    const conclusion = conclude(design, oracle, runs, redactor, (run) => !runs.obstacle && keepsOutput(run));
    const ran = new Set(own.map(({ file }) => file));
    const idle = [
      ...own.filter(({ outcome }) => outcome === "skipped").map((test) => test.id),
      ...written.filter(({ file }) => !ran.has(file)).map(idOf),
    ];
    observed.set(criterion, { conclusion, idle: idle.map((each) => redactor.text(each)) });
  }
  return observed;
}
