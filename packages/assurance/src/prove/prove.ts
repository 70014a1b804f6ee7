// An observation for which nobody wrote an AssuranceSpec: the oracles are the linked tests, and the falsifiers are planted.
import { type Finding, hasErrors } from "@counterfoil/core";
import { type BenchOptions, withBench } from "../observe/bench.js";
import type { Evaluator } from "../observe/evaluators.js";
import { faultOf, tally } from "../observe/verdict.js";
import { abridged } from "../wording.js";
import { accountOf, type Entry } from "./account.js";
import { linkFindings } from "./findings.js";
import { type CriteriaOptions, listed, type Proof, type ProvedCriterion, summaryOf } from "./model.js";
import { type Observed, observeCriteria } from "./observe.js";
import { survey } from "./specs.js";

export interface ProveOptions extends CriteriaOptions, BenchOptions, Partial<Evaluator> {}

/** Runs the tests that are linked to each criterion, plants mutants in the code that they run, and writes one receipt. */
export async function proveCriteria(options: ProveOptions = {}): Promise<Proof> {
  const { root = "." } = options;
  const { result, write } = await withBench(root, options, async (bench) => {
    const found = await survey(root, bench.source, bench.project, options.files);
    bench.requireOutsideReceipts([...found.specs.map(({ path }) => path), ...(found.files ?? [])]);
    const observed = await observeCriteria(bench, found, options);
    const entries = found.targets.map((target) =>
      entryOf(listed(target, found, bench.redactor), observed.get(target.criterion)),
    );
    const criteria = entries.map(({ criterion }) => criterion);
    const aboutLinks = linkFindings(found, criteria, bench.redactor, options.requireAll);
    return { found, entries, criteria, findings: [...runFindings(entries), ...timeFindings(criteria), ...aboutLinks] };
  });
  const { found, entries, criteria, findings } = result;
  const detail = summaryOf(criteria, found, (some) => `: ${tally(some, some.length)}`);
  // A receipt with no observation can only say `fail`.
  if (!hasErrors(findings) && entries.every(({ conclusion }) => !conclusion))
    return { ok: true, detail, criteria, findings, receipt: null };
  const account = accountOf(found.specs, entries, findings, detail);
  const { receipt, path } = await write(account);
  const late = receipt.findings.slice(account.findings.length);
  return { ok: receipt.status === "pass", detail, criteria, findings: [...findings, ...late], receipt: path };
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
function runFindings(all: Entry[]): Finding[] {
  const entries = all.filter(({ criterion }) => criterion.cause !== "out_of_time");
  const [first, ...rest] = entries.filter(({ conclusion }) => conclusion?.baseline?.tests === null);
  const [finding] = first ? findingsOf(first) : [];
  if (!finding || rest.length === 0) return entries.flatMap(findingsOf);
  const message = `${finding.message}; the same holds for ${rest.length} more criteria`;
  return [
    { ...finding, message },
    ...entries.filter((each) => each !== first && !rest.includes(each)).flatMap(findingsOf),
  ];
}

function timeFindings(criteria: ProvedCriterion[]): Finding[] {
  const late = criteria.filter(({ cause }) => cause === "out_of_time").length;
  const message = `the time ran out before ${late} criteria were judged; run it again to go on from there, or raise --mutate`;
  return late > 0 ? [{ code: "out_of_time", severity: "error", message }] : [];
}

function findingsOf({ criterion: { spec: path, line, id, cause }, conclusion, idle }: Entry): Finding[] {
  if (cause) return [{ ...faultOf(cause), path, line, message: `${id}: ${conclusion?.explanation}` }];
  const message = `${id} is confirmed without ${abridged(idle)}, which did not run`;
  return idle.length > 0 ? [{ code: "citing_test_not_run", severity: "warning", path, line, message }] : [];
}
