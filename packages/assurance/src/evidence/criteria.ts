import { join } from "node:path";
import { type Finding, realLocation } from "@counterfoil/core";
import { findAssuranceSpecs } from "../discover.js";
import { attempt, isFailure } from "../failure.js";
import type { RootOption } from "../files.js";
import { openAssuranceSpec } from "../open.js";
import { obligationsByCriterion } from "../reports/obligations.js";
import type { ObservationRecord } from "./record.js";
import { type Standing, weakest, weighEvidence } from "./standing.js";

export interface CriterionEvidence extends Pick<Standing, "observation" | "freshness"> {
  obligations: ({ spec_path: string; obligation_id: string } & Standing)[];
}

/** The evidence for each criterion of a ProductSpec, from every AssuranceSpec under the root that has it as subject. */
export function getCriterionEvidence(
  productSpecPath: string,
  record: ObservationRecord,
  { root = "." }: RootOption = {},
) {
  const locate = (path: string) => attempt(() => realLocation(join(root, path)));
  const subject = locate(productSpecPath);
  const obligations = new Map<string, CriterionEvidence["obligations"]>();
  const findings: Finding[] = [];
  for (const path of findAssuranceSpecs(root)) {
    const spec = attempt(() => openAssuranceSpec(path, { root }));
    if (isFailure(spec)) {
      findings.push({
        code: spec.code,
        severity: "warning",
        message: "this spec is invalid, so it gives no evidence",
        path,
      });
    } else if (locate(spec.document.subject.product_spec.path) === subject) {
      const evidence = weighEvidence(spec, record);
      for (const [id, cited] of obligationsByCriterion(spec.document)) {
        const standings = cited.map((each) => ({ spec_path: path, obligation_id: each.id, ...evidence.of(each) }));
        obligations.set(id, [...(obligations.get(id) ?? []), ...standings]);
      }
    }
  }
  if (obligations.size === 0) {
    const message = 'no AssuranceSpec has this subject; "counterfoil spec propose" starts one';
    findings.push({ code: "no_specs_found", severity: "warning", message, path: productSpecPath });
  }
  const criteria = new Map<string, CriterionEvidence>();
  for (const [id, standings] of obligations) {
    const { observation, freshness } = weakest(standings);
    criteria.set(id, { observation, freshness, obligations: standings });
  }
  return { criteria, findings };
}
