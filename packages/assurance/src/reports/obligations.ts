import { closestName } from "@counterfoil/core/internal";
import { type DesignStatus, designStatus, unresolvedFields } from "../design/adequacy.js";
import type { AssuranceSpecDocument, Obligation } from "../document/model.js";
import { AssuranceError } from "../failure.js";
import type { OpenSpec } from "../open.js";

/** The obligations that cite each of `ids`, in document order. */
export function groupByCitation(
  ids: string[],
  obligations: Obligation[],
  cited: (obligation: Obligation) => string[],
): Map<string, Obligation[]> {
  const groups = new Map(ids.map((id): [string, Obligation[]] => [id, []]));
  for (const obligation of obligations) for (const id of new Set(cited(obligation))) groups.get(id)?.push(obligation);
  return groups;
}

export function obligationsByCriterion({ subject, obligations }: AssuranceSpecDocument): Map<string, Obligation[]> {
  return groupByCitation(subject.product_spec.criterion_refs, obligations, ({ criterion_refs }) => criterion_refs);
}

export interface ObligationFilter {
  criterion?: string | undefined;
  /** `ready` or `needs_design`. */
  status?: string | undefined;
  technique?: string | undefined;
}

export function getObligations({ document }: OpenSpec, { criterion, status, technique }: ObligationFilter = {}) {
  if (status !== undefined && status !== "ready" && status !== "needs_design") {
    throw new AssuranceError("invalid_argument", `the status is ready or needs_design, not "${status}"`);
  }
  return document.obligations
    .map((obligation) => ({
      id: obligation.id,
      title: obligation.title,
      criterion_refs: obligation.criterion_refs,
      disposition: obligation.disposition,
      technique: obligation.technique ?? null,
      environment_refs: obligation.environment_refs ?? [],
      dependency_refs: obligation.dependency_refs ?? [],
      activation_gate: obligation.activation_gate ?? null,
      design_status: designStatus(obligation),
    }))
    .filter((row) => criterion === undefined || row.criterion_refs.includes(criterion))
    .filter((row) => status === undefined || row.design_status === status)
    .filter((row) => technique === undefined || row.technique === technique);
}

export function getObligation(
  { document, path }: OpenSpec,
  id: string,
): { obligation: Obligation; design_status: DesignStatus; unresolved_fields: string[] } {
  const obligation = document.obligations.find((each) => each.id === id);
  if (!obligation)
    throw notFound(
      "obligation",
      id,
      document.obligations.map((each) => each.id),
      path,
    );
  return { obligation, design_status: designStatus(obligation), unresolved_fields: unresolvedFields(obligation) };
}

export function notFound(kind: "obligation" | "criterion" | "environment", id: string, known: string[], path: string) {
  const near = closestName(id, known);
  const message = `${path} has no ${kind} ${id}${near ? `; did you mean ${near}?` : ""}`;
  return new AssuranceError(`${kind}_not_found`, message, { path });
}

export function getSeams({ document }: OpenSpec): { seams: Obligation[]; count: number; message: string } {
  const seams = document.obligations.filter(({ domains }) => domains?.includes("seam"));
  return { seams, count: seams.length, message: 'These are the obligations whose domains include "seam".' };
}

export function getGates({ document: { gates, obligations } }: OpenSpec) {
  const ids = gates.map(({ id }) => id);
  const armed = groupByCitation(ids, obligations, ({ activation_gate: gate }) => (gate ? [gate] : []));
  return {
    gates: gates.map(({ id, expression }) => ({ id, expression, arms: (armed.get(id) ?? []).map((each) => each.id) })),
    count: gates.length,
    message: "A gate's expression is the author's text. It is never evaluated.",
  };
}
