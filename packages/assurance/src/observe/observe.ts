import type { ObservationReceipt, WrittenReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { AssuranceError } from "../failure.js";
import type { OpenSpec } from "../open.js";
import { obligationsByCriterion } from "../reports/obligations.js";
import { bindingFault, type ExecutableSpec, openSubject } from "../subject.js";
import { type BenchOptions, withBench } from "./bench.js";
import { observeObligations } from "./obligations.js";
import { planObservations, type Selection } from "./plan.js";
import { evidenceOf, findingsOf, limitationsOf, tally } from "./verdict.js";

export interface ObserveOptions extends Selection, BenchOptions {}

/** Runs each ready obligation in a disposable copy of the root, and writes one receipt for them all. */
export async function observeAssuranceSpec(
  spec: OpenSpec,
  options: ObserveOptions = {},
): Promise<WrittenReceipt<ObservationReceipt>> {
  const { frontmatter, obligations } = spec.document;
  const subject = openSubject(spec);
  const drift = bindingFault(spec, subject);
  if (drift) throw new AssuranceError(drift.code, drift.message, { path: subject.file.path });
  const plan = planObservations(spec, options);

  const { result, write } = await withBench(spec.root, options, async (bench) => {
    bench.requireOutsideReceipts([spec.path, ...obligations.flatMap(({ oracle }) => oracle?.evaluator_ref ?? [])]);
    let done = 0;
    const conclusions = await observeObligations(bench, plan, (count) => {
      done += count;
      if (count > 0) options.onProgress?.(done, plan.length);
    });
    return { conclusions, criteria: criteriaOf(spec, subject.product, bench.redactor) };
  });
  const evidence = evidenceOf(result.conclusions);
  const { assurance_spec_id: id, assurance_revision: revision } = frontmatter;
  return write({
    detail: `of ${obligations.length} obligation(s): ${tally(evidence.observations, obligations.length)}`,
    assurance_spec: { path: spec.path, id, revision, document_digest: spec.digest },
    subject: { path: subject.file.path, revision: subject.product.revision, document_digest: subject.file.digest },
    criteria: result.criteria,
    ...evidence,
    findings: result.conclusions.flatMap(findingsOf),
    limitations: [...limitationsOf(obligations, evidence.observations), ...evidence.limitations],
  });
}

function criteriaOf(
  { document }: OpenSpec,
  product: ExecutableSpec,
  redactor: Redactor,
): ObservationReceipt["criteria"] {
  const cited = obligationsByCriterion(document);
  const texts = new Map(product.criteria.map(({ id, text }) => [id, text]));
  return [...new Set([...texts.keys(), ...cited.keys()])].map((id) => ({
    id,
    text: redactor.text(texts.get(id) ?? ""),
    obligations: (cited.get(id) ?? []).map(({ id, environment_refs = [] }) => ({ id, environment_refs })),
  }));
}
