import { closestName } from "@counterfoil/core/internal";
import { abridged } from "../wording.js";
import type { Blocks } from "./blocks.js";
import { findCycles } from "./cycles.js";
import type { BlockKey, Diagnostics, Obligation } from "./model.js";

/** Looking for a near name reads every id, so only the first errors get a suggestion. */
const MAX_SUGGESTIONS = 20;

/** Checks every id that one block cites in another. A block that could not be read is taken to hold them all. */
export function checkReferences(blocks: Blocks, found: Diagnostics): void {
  const { subject, obligations, environments, gates, riskModel } = blocks.data;
  const criteria = subject?.product_spec.criterion_refs ?? [];
  const criterionLine = (index: number) => blocks.lineOf("subject", `/product_spec/criterion_refs/${index}`);
  const [repeat] = repeatsIn(criteria);
  if (repeat !== undefined) {
    const place = { path: "subject.product_spec.criterion_refs", line: criterionLine(repeat) };
    found.error("duplicate_subject_criterion_ref", `the subject lists ${criteria[repeat]} twice`, place);
  }

  if (obligations) {
    checkObligations(obligations, blocks, found);
    const covered = new Set(obligations.flatMap(({ criterion_refs }) => criterion_refs));
    for (const [index, id] of criteria.entries()) {
      if (covered.has(id)) continue;
      const place = { path: "obligations", line: criterionLine(index) };
      found.error("uncovered_acceptance_criterion", `no obligation cites ${id}; add one`, place);
    }
    checkDependencies(obligations, blocks, found);
  }

  const warnOfRepeats = (code: string, key: BlockKey, pointer: string, items: { id: string }[] = []) => {
    for (const index of repeatsIn(items.map(({ id }) => id))) {
      found.warn(code, `the id ${items[index]?.id} is used twice`, {
        line: blocks.lineOf(key, `${pointer}/${index}/id`),
      });
    }
  };
  warnOfRepeats("duplicate_risk_id", "riskModel", "/risks", riskModel?.risks);
  warnOfRepeats("duplicate_environment_id", "environments", "/profiles", environments?.profiles);
  warnOfRepeats("duplicate_gate_id", "gates", "", gates);
}

function checkObligations(obligations: Obligation[], blocks: Blocks, found: Diagnostics): void {
  const { subject, environments, gates } = blocks.data;
  const criteria = subject && new Set(subject.product_spec.criterion_refs);
  const profiles = environments && new Set(environments.profiles.map(({ id }) => id));
  const gateIds = gates && new Set(gates.map(({ id }) => id));
  const repeats = new Set(repeatsIn(obligations.map(({ id }) => id)));

  for (const [index, { id, criterion_refs, environment_refs = [], activation_gate }] of obligations.entries()) {
    const at = placer(blocks, index, id);
    if (repeats.has(index)) {
      found.error("duplicate_obligation_id", `the id ${id} is used twice`, { ...at("id"), path: "obligations" });
    }
    if (criterion_refs.length === 0) {
      const place = { ...at("criterion_refs"), path: `obligations.${id}` };
      found.error("missing_obligation_criterion_ref", `${id} cites no criterion`, place);
    }
    const citations = [
      ["dangling_source_ref", "criterion_refs", criterion_refs, criteria, "Subject"],
      ["dangling_environment_ref", "environment_refs", environment_refs, profiles, "Environments"],
      ["dangling_gate_ref", "activation_gate", activation_gate ? [activation_gate] : [], gateIds, "Gates"],
    ] as const;
    for (const [code, field, refs, known, section] of citations) {
      for (const [position, ref] of refs.entries()) {
        if (known && !known.has(ref)) found.error(code, dangling(id, ref, section, known, found), at(field, position));
      }
    }
  }
}

function checkDependencies(obligations: Obligation[], blocks: Blocks, found: Diagnostics): void {
  const ids = new Set(obligations.map(({ id }) => id));
  const edges = new Map<string, string[]>();
  for (const [index, { id, dependency_refs }] of obligations.entries()) {
    const at = placer(blocks, index, id);
    const distinct = [...new Set(dependency_refs)];
    if (!edges.has(id)) edges.set(id, distinct);
    for (const ref of distinct) {
      if (ref === id) found.error("self_obligation_dependency", `${id} depends on itself`, at("dependency_refs"));
      else if (!ids.has(ref)) {
        found.error("dangling_dependency_ref", dangling(id, ref, "Obligations", ids, found), at("dependency_refs"));
      }
    }
  }

  const cycleOf = new Map(findCycles(edges).flatMap((cycle) => cycle.map((id) => [id, cycle] as const)));
  for (const [index, { id }] of obligations.entries()) {
    const cycle = cycleOf.get(id);
    if (!cycle) continue;
    for (const member of cycle) cycleOf.delete(member);
    const place = { ...placer(blocks, index, id)("dependency_refs"), path: "obligations" };
    found.error("cyclic_obligation_dependency", `${abridged(cycle)} depend on each other; break the cycle`, place);
  }
}

function placer(blocks: Blocks, index: number, id: string) {
  return (field: string, position?: number) => ({
    path: `obligations.${id}.${field}`,
    obligation_id: id,
    line: blocks.lineOf("obligations", `/${index}/${field}${position === undefined ? "" : `/${position}`}`),
  });
}

function dangling(id: string, ref: string, section: string, known: Set<string>, found: Diagnostics): string {
  const near = found.errors.length < MAX_SUGGESTIONS ? closestName(ref, known) : undefined;
  return `${id} cites ${ref}, which "${section}" does not list${near && near !== id ? `; did you mean ${near}?` : ""}`;
}

/** The indexes of the values that already stood earlier in the list. */
export function repeatsIn(values: string[]): number[] {
  const seen = new Set<string>();
  return values.flatMap((value, index) => (seen.size === seen.add(value).size ? [index] : []));
}
