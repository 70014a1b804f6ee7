import type { AssuranceSpecDocument, Diagnostic, Obligation } from "../document/model.js";

export const DESIGN_FIELDS = [
  "domains",
  "technique",
  "environment_refs",
  "oracle",
  "falsifier",
  "evidence",
  "independence",
  "activation_gate",
] as const;

export type DesignStatus = "ready" | "needs_design";

export function unresolvedFields(obligation: Obligation): string[] {
  return DESIGN_FIELDS.filter((field) => {
    const value = obligation[field];
    return value === undefined || (Array.isArray(value) && value.length === 0);
  });
}

export function designStatus(obligation: Obligation): DesignStatus {
  return unresolvedFields(obligation).length === 0 ? "ready" : "needs_design";
}

export function obligationGap(obligation: Obligation) {
  const missing_fields = unresolvedFields(obligation);
  if (missing_fields.length === 0) return undefined;
  const message = `${obligation.id} still needs ${missing_fields.join(", ")}`;
  return { code: "obligation_needs_design", message, obligation_id: obligation.id, missing_fields };
}

export const NO_ENVIRONMENTS = { code: "environment_profiles_need_design", message: "no environment is listed" };

/** The parts of the document, obligations aside, that nobody has designed yet. */
export function sectionGaps({ riskModel, environments, gates, evidencePolicy, authority }: AssuranceSpecDocument) {
  const gap = (applies: boolean, path: string, code: string, message: string) =>
    applies ? [{ code, message, path }] : [];
  return [
    ...gap(riskModel.risks.length === 0, "risk_model", "risk_model_needs_design", "no risk is listed"),
    ...gap(environments.profiles.length === 0, "environments", NO_ENVIRONMENTS.code, NO_ENVIRONMENTS.message),
    ...gap(gates.length === 0, "gates", "gates_need_design", "no gate is listed"),
    ...gap(
      evidencePolicy.policy_state !== "designed",
      "evidence_policy",
      "evidence_policy_needs_design",
      "the evidence policy is not designed yet",
    ),
    ...gap(
      authority.policy_state !== "designed",
      "authority_boundaries",
      "authority_policy_needs_design",
      "who may admit, verify and release is not designed yet",
    ),
  ];
}

const INVENTORY_MESSAGES = new Map([
  ["repository_not_supplied", "no repository was inventoried"],
  ["repository_dirty", "the repository had uncommitted changes, which the inventory leaves out"],
  ["repository_candidates_unmapped", "the inventory lists tests and scripts, but ties none to a criterion"],
]);

export interface Adequacy {
  design_ready: boolean;
  diagnostics: Diagnostic[];
  coverage: { criteria: number; obligations: number; ready: number; needs_design: number };
}

/** How much of the proof is designed. It says nothing of what has been observed. */
export function assessAssuranceSpec(document: AssuranceSpecDocument): Adequacy {
  const undesigned = document.obligations.flatMap((obligation) => obligationGap(obligation) ?? []);
  const gaps = [
    ...undesigned.map((gap) => ({ ...gap, path: `obligations.${gap.obligation_id}` })),
    ...sectionGaps(document),
  ];
  const diagnostics = [
    ...gaps.map((gap): Diagnostic => ({ ...gap, severity: "warning" })),
    ...document.environments.repository_inventory.diagnostics.map(
      (code): Diagnostic => ({
        code,
        message: INVENTORY_MESSAGES.get(code) ?? `the inventory notes: ${code.replaceAll("_", " ")}`,
        severity: code === "repository_dirty" ? "warning" : "info",
        path: "environments.repository_inventory",
      }),
    ),
  ];
  const obligations = document.obligations.length;
  return {
    design_ready: diagnostics.every(({ severity }) => severity === "info"),
    diagnostics,
    coverage: {
      criteria: document.subject.product_spec.criterion_refs.length,
      obligations,
      ready: obligations - undesigned.length,
      needs_design: undesigned.length,
    },
  };
}
