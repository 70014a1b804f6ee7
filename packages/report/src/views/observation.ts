import type { ObservationReceipt } from "@counterfoil/receipts";
import type { Claims, Table, Tone } from "../model.js";
import { defineView, factsOf } from "./kind-view.js";

const WEAKEST_FIRST = ["REFUTED", "INCONCLUSIVE", "not_run", "CONFIRMED"] as const;
type Observed = (typeof WEAKEST_FIRST)[number];

const TONES: Record<Observed, Tone> = { REFUTED: "bad", INCONCLUSIVE: "warn", not_run: "warn", CONFIRMED: "good" };

export const observationView = defineView<ObservationReceipt>({
  kind: "observation.v1",
  // A run of some obligations must not supersede the failure of another.
  task: ({ assurance_spec, observations }) =>
    JSON.stringify([assurance_spec.path, observations.map((each) => [each.obligation_id, each.environment_refs])]),
  view: (receipt, _, claims) => ({
    title: receipt.assurance_spec.path,
    status: receipt.status,
    detail: receipt.detail,
    time: receipt.ended_at,
    seconds: (Date.parse(receipt.ended_at) - Date.parse(receipt.started_at)) / 1000,
    facts: factsOf({
      Subject: `${receipt.subject.path}, revision ${receipt.subject.revision}`,
      Tree: receipt.tree.digest,
    }),
    findings: receipt.findings,
    limitations: receipt.limitations,
    tables: [criteriaTable(receipt, claims), obligationsTable(receipt)],
    outputs: receipt.observations.flatMap(({ obligation_id, oracle, falsifier }) => {
      const last = falsifier.run ?? oracle.run;
      return (["stdout", "stderr"] as const).map((name) => ({
        name: `${obligation_id} ${name}`,
        text: last?.[name]?.text ?? "",
      }));
    }),
  }),
});

function criteriaTable({ criteria, observations, subject }: ObservationReceipt, allClaims: readonly Claims[]): Table {
  const results = new Map(
    observations.flatMap(({ obligation_id, environment_refs, observation }) =>
      environment_refs.map((environment) => [`${obligation_id} ${environment}`, observation] as const),
    ),
  );
  const runs = allClaims.filter(({ spec_pin }) => spec_pin.computed_content_hash === subject.document_digest);
  const claimed = new Map(
    runs.flatMap(({ claimed_items }) => claimed_items.map(({ item_id, status }) => [item_id, status] as const)),
  );
  const rows = criteria.map(({ id, text, obligations }) => {
    const each = obligations.flatMap(({ id, environment_refs }) =>
      (environment_refs.length > 0 ? environment_refs : [""]).map(
        (environment) => results.get(`${id} ${environment}`) ?? "not_run",
      ),
    );
    const observed = WEAKEST_FIRST.find((value) => each.includes(value)) ?? "not_run";
    const claim = claimed.get(id) ?? "no claim";
    const isContradicted =
      (claim === "passed" && observed === "REFUTED") || (claim === "failed" && observed === "CONFIRMED");
    const cells = [id, isContradicted ? `${claim} (contradicted)` : claim, observed, text.replaceAll("\n", " ")];
    return { cells, tone: isContradicted ? "bad" : TONES[observed] };
  });
  return { title: "Criteria", columns: ["Criterion", "Claimed", "Observed", "Text"], rows };
}

function obligationsTable({ observations }: ObservationReceipt): Table {
  return {
    title: "Obligations",
    columns: ["Obligation", "Observed", "Oracle", "Falsifier"],
    rows: observations.map(({ obligation_id, observation, cause, oracle, falsifier }) => ({
      cells: [obligation_id, cause ? `${observation} (${cause})` : observation, oracle.evaluator_ref, falsifier.ref],
      tone: TONES[observation],
    })),
  };
}
