import { join } from "node:path";
import { type Finding, realLocation } from "@counterfoil/core/internal";
import { readProductSpec } from "@counterfoil/product-spec";
import { findAssuranceSpecs } from "../discover.js";
import { attempt, isFailure } from "../failure.js";
import { type RootOption, readInside } from "../files.js";
import { openAssuranceSpec } from "../open.js";
import { obligationsByCriterion } from "../reports/obligations.js";
import { weighProofs } from "./proofs.js";
import type { ObservationRecord } from "./record.js";
import { type Standing, weakest, weighEvidence } from "./standing.js";

export interface CriterionEvidence extends Pick<Standing, "observation" | "freshness"> {
  obligations: ({ spec_path: string; obligation_id: string } & Standing)[];
}

/** The evidence for each criterion of a ProductSpec, from `spec prove` and from every AssuranceSpec that has it as subject. */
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
  const file = attempt(() => readInside(root, productSpecPath));
  if (!isFailure(file)) {
    const { criteria } = readProductSpec(file.bytes).spec;
    for (const [at, standing] of weighProofs({ ...file, criteria }, record).entries()) {
      const id = criteria[at]?.id ?? "";
      const others = obligations.get(id) ?? [];
      // An old proof must not make stale what an AssuranceSpec has shown since.
      if (standing.freshness === "current" || (standing.receipt && others.length === 0))
        obligations.set(id, [...others, { spec_path: file.path, obligation_id: id, ...standing }]);
    }
  }
  if (obligations.size === 0) {
    const message = 'it has no proof and no AssuranceSpec; run "counterfoil spec prove"';
    findings.push({ code: "no_specs_found", severity: "warning", message, path: productSpecPath });
  }
  const criteria = new Map<string, CriterionEvidence>();
  for (const [id, standings] of obligations) {
    const { observation, freshness } = weakest(standings);
    criteria.set(id, { observation, freshness, obligations: standings });
  }
  return { criteria, findings };
}
