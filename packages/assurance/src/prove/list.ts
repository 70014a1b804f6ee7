// Questions about criteria that run no test, and write nothing in the project.
import { type Finding, groupBy, hasErrors } from "@counterfoil/core";
import { readConfig } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { withSource } from "@counterfoil/trial";
import { weighProofs } from "../evidence/proofs.js";
import type { ObservationRecord } from "../evidence/record.js";
import { isFreshly, type Standing } from "../evidence/standing.js";
import { openProject } from "../project.js";
import { type CriteriaOptions, linkFindings, listed, type Proof, type ProvedCriterion } from "./model.js";
import { survey } from "./specs.js";

async function read(options: CriteriaOptions) {
  const { root = ".", signal } = options;
  const config = readConfig(root);
  const redactor = createRedactor({ patterns: config.redact });
  const found = await withSource({ dir: root, signal }, async (source) =>
    survey(root, await openProject(source, await source.workingTree(), options.tests ?? config.tests), options.files),
  );
  const criteria = found.specs.flatMap((spec) =>
    spec.criteria.map((each) => listed(spec, each, found.links, redactor)),
  );
  return { specs: found.specs, criteria, findings: linkFindings(found, criteria, redactor, options.requireAll) };
}

/** The criteria, each with the tests whose source cites it. */
export async function listCriteria(options: CriteriaOptions = {}): Promise<Proof> {
  const { criteria, findings } = await read(options);
  const cited = criteria.filter(({ tests }) => tests.length > 0).length;
  const detail = `of ${criteria.length} criteria, tests cite ${cited}; nothing was run`;
  return { ok: !hasErrors(findings), detail, criteria, findings, receipt: null };
}

export interface UnprovenCriteria {
  total: number;
  /** How many are confirmed for the files as they are now. `criteria` has the others. */
  confirmed: number;
  criteria: (ProvedCriterion & Pick<Standing, "freshness">)[];
  findings: Finding[];
}

/** The criteria that the receipts of `proveCriteria` do not confirm for the files as they are now. */
export async function getUnprovenCriteria(
  record: ObservationRecord,
  options: CriteriaOptions = {},
): Promise<UnprovenCriteria> {
  const { specs, criteria: all, findings } = await read(options);
  const bySpec = groupBy(all, ({ spec }) => spec);
  const criteria = specs.flatMap(({ path, digest }) => {
    const own = bySpec.get(path) ?? [];
    const standings = weighProofs({ path, digest, criteria: own }, record);
    return own.flatMap((criterion, at) => {
      const standing = standings[at];
      if (!standing || isFreshly("CONFIRMED", standing)) return [];
      const { observation, freshness, cause } = standing;
      return { ...criterion, observation, freshness, ...(cause && { cause }) };
    });
  });
  const confirmed = all.length - criteria.length;
  return { total: all.length, confirmed, criteria, findings: [...record.findings, ...findings] };
}
