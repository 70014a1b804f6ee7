// An observation for which nobody wrote an AssuranceSpec: the oracles are the citing tests, and the falsifiers are planted.
import { type Finding, hasErrors } from "@counterfoil/core";
import { type BenchOptions, withBench } from "../observe/bench.js";
import type { Evaluator } from "../observe/evaluators.js";
import { faultOf, tally } from "../observe/verdict.js";
import { abridged } from "../wording.js";
import { accountOf, type Entry } from "./account.js";
import { type CriteriaOptions, linkFindings, listed, type Proof } from "./model.js";
import { type Observed, observeCriteria } from "./observe.js";
import { survey } from "./specs.js";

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
