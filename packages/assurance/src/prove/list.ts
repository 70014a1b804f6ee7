// Questions about criteria that run no test, and write nothing in the project.
import { type Finding, groupBy, hasErrors } from "@counterfoil/core/internal";
import { readConfig } from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { withSource } from "@counterfoil/trial";
import { weighProofs } from "../evidence/proofs.js";
import type { ObservationRecord } from "../evidence/record.js";
import { isFreshly, type Standing } from "../evidence/standing.js";
import type { Bench } from "../observe/bench.js";
import { openProject } from "../project.js";
import { linkFindings } from "./findings.js";
import { type CriteriaOptions, listed, type Proof, type ProvedCriterion, summaryOf } from "./model.js";
import { type Survey, survey } from "./specs.js";

/** Lends `work` what can be known of the criteria with no run. */
export function withSurvey<T>(
  options: CriteriaOptions,
  work: (found: Survey, means: Pick<Bench, "source" | "project" | "redactor">) => Promise<T>,
): Promise<T> {
  const { root = ".", signal } = options;
  return withSource({ dir: root, signal }, async (source) => {
    const config = readConfig(root);
    const redactor = createRedactor({ patterns: config.redact });
    const project = await openProject(source, await source.workingTree(), options.tests ?? config.tests);
    return work(await survey(root, source, project, options.files), { source, project, redactor });
  });
}

const read = (options: CriteriaOptions) =>
  withSurvey(options, async (found, { redactor }) => {
    const criteria = found.targets.map((target) => listed(target, found, redactor));
    return { found, criteria, findings: linkFindings(found, criteria, redactor, options.requireAll) };
  });

/** The criteria, each with the tests that are linked to it in the source. */
export async function listCriteria(options: CriteriaOptions = {}): Promise<Proof> {
  const { found, criteria, findings } = await read(options);
  const linked = (some: ProvedCriterion[]) =>
    `: ${some.filter(({ tests }) => tests.length > 0).length} linked to a test`;
  const detail = `${summaryOf(criteria, found, linked)}; nothing was run`;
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
  const { found, criteria: all, findings } = await read(options);
  const bySpec = groupBy(all, ({ spec }) => spec);
  const criteria = found.specs.flatMap(({ path, digest }) => {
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
