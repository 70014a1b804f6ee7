// An observation for which nobody wrote an AssuranceSpec: the oracles are the citing tests, and the falsifiers are planted.
import { type Finding, hasErrors, UsageError } from "@counterfoil/core";
import type { Criterion } from "@counterfoil/criteria";
import type { TestRun } from "@counterfoil/trial";
import { findBaselines } from "../observe/baselines.js";
import { type Bench, type BenchOptions, withBench } from "../observe/bench.js";
import { type Conclusion, conclude } from "../observe/conclude.js";
import { type Evaluator, suiteEvaluator, testOptions } from "../observe/evaluators.js";
import { PLANTED } from "../observe/falsifier.js";
import { baselineCause, type Oracle, type OracleRuns } from "../observe/oracle.js";
import { faultOf, tally } from "../observe/verdict.js";
import { ProductCode } from "../plant/product-code.js";
import { plantMutants } from "../plant/rounds.js";
import { abridged } from "../wording.js";
import { accountOf, ENVIRONMENT, type Entry } from "./account.js";
import { type CriteriaOptions, linkFindings, listed, type Proof } from "./model.js";
import { idOf, resultsByCriterion } from "./results.js";
import { type Survey, survey } from "./specs.js";

export interface ProveOptions extends CriteriaOptions, BenchOptions, Partial<Evaluator> {}

/** Runs the tests that cite each criterion, plants mutants in the code that they run, and writes one receipt. */
export async function proveCriteria(options: ProveOptions = {}): Promise<Proof> {
  const { root = "." } = options;
  const { result, write } = await withBench(root, options, async (bench) => {
    const found = await survey(root, bench.project, options.files);
    bench.requireOutsideReceipts([...found.specs.map(({ path }) => path), ...(found.files ?? [])]);
    const observed = await observeCriteria(bench, found, options);
    const entries = found.specs.flatMap((spec) =>
      spec.criteria.map((criterion) =>
        entryOf(listed(spec, criterion, found.links, bench.redactor), observed.get(criterion)),
      ),
    );
    const criteria = entries.map(({ criterion }) => criterion);
    const aboutLinks = linkFindings(found, criteria, bench.redactor, options.requireAll);
    return { specs: found.specs, entries, criteria, findings: [...runFindings(entries), ...aboutLinks] };
  });
  const { specs, entries, criteria, findings } = result;
  const detail = `of ${criteria.length} criteria: ${tally(criteria, criteria.length)}`;
  // A receipt with no observation can only say `fail`.
  if (!hasErrors(findings) && entries.every(({ conclusion }) => !conclusion))
    return { ok: true, detail, criteria, findings, receipt: null };
  const account = accountOf(specs, entries, findings, detail);
  const { receipt, path } = await write(account);
  const late = receipt.findings.slice(account.findings.length);
  return { ok: receipt.status === "pass", detail, criteria, findings: [...findings, ...late], receipt: path };
}

interface Observed {
  conclusion: Conclusion;
  /** The tests that cite it and were skipped, or that the command did not run. */
  idle: string[];
}

async function observeCriteria(bench: Bench, { specs, links, files }: Survey, options: ProveOptions) {
  const { source, tree, project, redactor } = bench;
  const observed = new Map<Criterion, Observed>();
  const criteria = specs.flatMap((spec) => spec.criteria);
  const evaluator = files?.length === 0 ? undefined : await suiteEvaluator(bench, options);
  if (!evaluator) {
    if (criteria.every((each) => links.testsOf(each).length === 0)) return observed;
    const message = `cannot tell how this project runs its tests. Type counterfoil spec prove -- YOUR TEST COMMAND, or give counterfoil.json "test": ["YOUR", "COMMAND"]`;
    throw new UsageError("usage", message);
  }
  options.onProgress?.(0, criteria.length);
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
  let done = criteria.length - passing.length;
  const code = new ProductCode(
    project,
    first.tests?.flatMap(({ file }) => (file && project.has(file) ? file : [])) ?? [],
  );
  const subjects = passing.map(([oracle, runs]) => ({ oracle, runs, within: "." }));
  await plantMutants(bench, code, suite, subjects, (count) => {
    done += count;
    options.onProgress?.(done, criteria.length);
  });
  options.onProgress?.(criteria.length, criteria.length);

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

function entryOf(criterion: Entry["criterion"], observed: Observed | undefined): Entry {
  if (!observed) return { criterion, idle: [] };
  const { observation, cause, oracle } = observed.conclusion.observation;
  const { caught: mutant } = observed.conclusion;
  const tests = [...new Set([...(oracle.run?.tests?.map(({ id }) => id) ?? []), ...observed.idle])];
  return {
    ...observed,
    criterion: { ...criterion, tests, observation, ...(cause && { cause }), ...(mutant && { mutant }) },
  };
}

/** A command that reports no test at all is one problem, however many criteria waited for it. */
function runFindings(entries: Entry[]): Finding[] {
  const [first, ...rest] = entries.filter(({ conclusion }) => conclusion?.baseline?.tests === null);
  const [finding] = first ? findingsOf(first) : [];
  if (!finding || rest.length === 0) return entries.flatMap(findingsOf);
  const message = `${finding.message}; the same holds for ${rest.length} more criteria`;
  return [
    { ...finding, message },
    ...entries.filter((each) => each !== first && !rest.includes(each)).flatMap(findingsOf),
  ];
}

function findingsOf({ criterion: { spec: path, line, id, cause }, conclusion, idle }: Entry): Finding[] {
  if (cause) return [{ ...faultOf(cause), path, line, message: `${id}: ${conclusion?.explanation}` }];
  const message = `${id} is confirmed without ${abridged(idle)}, which did not run`;
  return idle.length > 0 ? [{ code: "citing_test_not_run", severity: "warning", path, line, message }] : [];
}
