import { environmentsOf, type Standing, weighEvidence } from "../evidence/standing.js";
import type { OpenSpec } from "../open.js";
import { obligationsByCriterion } from "./obligations.js";
import { type EvidenceSources, evidenceFindings } from "./sources.js";

type ExecutionEntry = { obligation_id: string; environment_ref: string | null } & Pick<Standing, "observation"> &
  Partial<Standing>;

/** Three ledgers that answer three questions. They are never blended into one score. */
export function getCoverageLedgers(spec: OpenSpec, sources: EvidenceSources = {}) {
  const { obligations } = spec.document;
  const traces = Array.from(obligationsByCriterion(spec.document), ([criterion_ref, cited]) => ({
    criterion_ref,
    obligation_refs: cited.map(({ id }) => id),
  }));
  const evidence = weighEvidence(spec, sources.record);
  const entries = obligations.flatMap((obligation) =>
    environmentsOf(obligation).map((environment_ref): ExecutionEntry => {
      const standing = evidence.inEnvironment(obligation.id, environment_ref);
      const shown = sources.record ? standing : { observation: standing.observation };
      return { obligation_id: obligation.id, environment_ref, ...shown };
    }),
  );
  const count = (freshness: Standing["freshness"]) =>
    obligations.filter((each) => evidence.of(each).freshness === freshness).length;
  return {
    criterion_traceability: {
      total_criteria: traces.length,
      traceable_criteria: traces.filter(({ obligation_refs }) => obligation_refs.length > 0).length,
      entries: traces,
    },
    execution: {
      total_obligations: obligations.length,
      executed_obligations: count("current"),
      ...(sources.record && { stale_obligations: count("stale") }),
      receipt_source: sources.record ? "receipts" : "none",
      entries,
    },
    reachable_frontier: { status: "not_computed", reason: "Nothing here works out which obligations could run next." },
    ...evidenceFindings(spec, sources),
    message: "Read each ledger alone: a traced criterion is not an observed one, and a run is not a confirmation.",
  };
}
