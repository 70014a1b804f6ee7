import {
  type CriterionEvidence,
  getCriterionEvidence,
  type RecordOptions,
  readObservations,
} from "@counterfoil/assurance/internal";
import { type Finding, hasErrors } from "@counterfoil/core";
import type { AgentRun } from "@counterfoil/receipts/internal";
import type { AgentRunIngest } from "./ingest.js";

type Claimed = AgentRun["checked_items"][number]["status"];

export interface ReconciledItem extends CriterionEvidence {
  item_id: string;
  claimed: Claimed;
  verdict: "corroborated" | "contradicted" | "stale" | "unobserved";
}

export interface Reconciliation {
  /** `fail`: a claim is contradicted, or the record is damaged. `pass` takes every claim corroborated. */
  status: "pass" | "fail" | "stale" | "unverified";
  run_id: string;
  source: AgentRunIngest["source"];
  spec_pin: AgentRunIngest["spec_pin"];
  /** Of the run itself, whatever the evidence beside it. */
  proof_rung: "self_report";
  items: ReconciledItem[];
  /** Criteria that the run says nothing of. */
  unclaimed: ({ item_id: string } & CriterionEvidence)[];
  findings: Finding[];
}

const NO_EVIDENCE: CriterionEvidence = { observation: "not_run", freshness: null, obligations: [] };

/** Sets each claim of an ingested run beside the observation receipts in a folder. */
export async function reconcileAgentRun(
  run: AgentRunIngest,
  receipts: string,
  { root, keys }: Pick<RecordOptions, "root" | "keys"> = {},
): Promise<Reconciliation> {
  // A report is written after the work that it describes, and must not make the evidence for that work stale.
  const record = await readObservations(receipts, { root, keys, ignoreAgentRuns: true });
  const { criteria, findings: specFindings } = getCriterionEvidence(run.spec_pin.path, record, { root });
  const items = run.claimed_items.map(({ item_id, status: claimed }): ReconciledItem => {
    const evidence = criteria.get(item_id) ?? NO_EVIDENCE;
    return { item_id, claimed, verdict: verdictOn(claimed, evidence), ...evidence };
  });
  const claimedIds = new Set(items.map(({ item_id }) => item_id));
  const unclaimed = [...criteria].flatMap(([item_id, evidence]) =>
    claimedIds.has(item_id) ? [] : { item_id, ...evidence },
  );
  const findings = [...record.findings, ...specFindings];
  const { run_id, source, spec_pin, proof_rung } = run;
  return {
    status: statusOf(items, unclaimed, findings),
    run_id,
    source,
    spec_pin,
    proof_rung,
    items,
    unclaimed,
    findings,
  };
}

function verdictOn(claimed: Claimed, { observation, freshness }: CriterionEvidence): ReconciledItem["verdict"] {
  // An agent that says it did not check has claimed no outcome to agree or disagree with.
  if (claimed !== "passed" && claimed !== "failed") return "unobserved";
  if (freshness === "stale") return "stale";
  if (observation !== "CONFIRMED" && observation !== "REFUTED") return "unobserved";
  return (claimed === "passed") === (observation === "CONFIRMED") ? "corroborated" : "contradicted";
}

function statusOf(items: ReconciledItem[], unclaimed: unknown[], findings: Finding[]): Reconciliation["status"] {
  const verdicts = new Set(items.map(({ verdict }) => verdict));
  if (verdicts.has("contradicted") || hasErrors(findings)) return "fail";
  if (verdicts.has("stale")) return "stale";
  return verdicts.has("unobserved") || items.length === 0 || unclaimed.length > 0 ? "unverified" : "pass";
}
