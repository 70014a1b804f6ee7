import type { Obligation } from "../document/model.js";
import { type Evidence, environmentsOf, isFreshly, type Standing, weighEvidence } from "../evidence/standing.js";
import type { OpenSpec } from "../open.js";
import { notFound, obligationsByCriterion } from "./obligations.js";
import { type EvidenceSources, evidenceFindings } from "./sources.js";

/** What an observation receipt is. Any other kind, such as a review or a screenshot, stays missing. */
const KINDS_OBSERVED = new Set(["test_receipt", "observation_receipt", "oracle_observation", "falsifier_observation"]);

/** The evidence that each criterion calls for, and how much of it is at hand. */
export function getEvidenceChecklist(
  spec: OpenSpec,
  options: EvidenceSources & { criterion?: string | undefined } = {},
) {
  const { criterion, record } = options;
  const groups = obligationsByCriterion(spec.document);
  if (criterion !== undefined && !groups.has(criterion))
    throw notFound("criterion", criterion, [...groups.keys()], spec.path);
  const evidence = weighEvidence(spec, record);
  const standingOf = (obligation: Obligation): Partial<Standing> => (record ? evidence.of(obligation) : {});
  return {
    criteria: [...groups]
      .filter(([id]) => criterion === undefined || id === criterion)
      .map(([criterion_ref, cited]) => ({
        criterion_ref,
        obligations: cited.map((obligation) => ({ ...checklistOf(obligation, evidence), ...standingOf(obligation) })),
      })),
    ...evidenceFindings(spec, options),
    message: "Only a current, confirming receipt makes evidence present. A link or a claim does not.",
  };
}

function checklistOf(obligation: Obligation, evidence: Evidence) {
  const { id, evidence: wanted, environment_refs = [] } = obligation;
  const required_kinds = wanted?.required_kinds ?? [];
  const items = required_kinds.flatMap((kind) =>
    environmentsOf(obligation).map((environment_ref) => {
      const isPresent = KINDS_OBSERVED.has(kind) && isFreshly("CONFIRMED", evidence.inEnvironment(id, environment_ref));
      return { kind, environment_ref, status: isPresent ? "present" : "missing" };
    }),
  );
  return {
    obligation_id: id,
    evidence_state: wanted ? "designed" : "needs_design",
    required_kinds,
    proof_rung: wanted?.proof_rung ?? null,
    environment_refs,
    missing: items.filter(({ status }) => status === "missing"),
    present: items.filter(({ status }) => status === "present"),
    gaps: wanted
      ? []
      : [{ code: "evidence_requirements_undesigned", message: `${id} does not say what evidence it needs` }],
  };
}
