import type { ObservationReceipt, SpecsExtension } from "@counterfoil/receipts/internal";
import type { Claims, Table } from "../model.js";
import { claimsOn, observedRow, TONES, WEAKEST_FIRST } from "./criteria.js";
import { commandLine, defineView, factsOf } from "./kind-view.js";
import { proofTables, proofText } from "./proof.js";

export const observationView = defineView<ObservationReceipt>({
  kind: "observation.v1",
  // A run of some obligations must not supersede the failure of another.
  task: ({ assurance_spec, observations, extensions }) =>
    extensions?.specs
      ? JSON.stringify(extensions.specs.map(({ path }) => path))
      : JSON.stringify([assurance_spec.path, observations.map((each) => [each.obligation_id, each.environment_refs])]),
  view: (receipt, _, claims) => ({
    ...(receipt.extensions?.specs
      ? asProof(receipt, receipt.extensions.specs, claims)
      : asObligations(receipt, claims)),
    status: receipt.status,
    detail: receipt.detail,
    time: receipt.ended_at,
    seconds: (Date.parse(receipt.ended_at) - Date.parse(receipt.started_at)) / 1000,
    findings: receipt.findings,
    limitations: receipt.limitations,
    outputs: receipt.observations.flatMap(({ obligation_id, oracle, falsifier }) => {
      const last = falsifier.run ?? oracle.run;
      return (["stdout", "stderr"] as const).map((name) => ({
        name: `${receipt.extensions?.specs ? oracle.evaluator_ref : obligation_id} ${name}`,
        text: last?.[name]?.text ?? "",
      }));
    }),
  }),
});

function asProof(receipt: ObservationReceipt, specs: SpecsExtension, claims: readonly Claims[]) {
  const command = receipt.observations[0]?.oracle.command;
  return {
    title: specs.length === 1 ? receipt.subject.path : `The criteria in ${specs.length} files`,
    facts: factsOf({ Command: command && commandLine(command), Tree: receipt.tree.digest }),
    tables: proofTables(receipt, specs, claims),
  };
}

function asObligations(receipt: ObservationReceipt, claims: readonly Claims[]) {
  const { assurance_spec, subject, tree } = receipt;
  return {
    title: assurance_spec.path,
    facts: factsOf({ Subject: `${subject.path}, revision ${subject.revision}`, Tree: tree.digest }),
    tables: [criteriaTable(receipt, claims), obligationsTable(receipt)],
  };
}

function criteriaTable({ criteria, observations, subject }: ObservationReceipt, allClaims: readonly Claims[]): Table {
  const results = new Map(
    observations.flatMap(({ obligation_id, environment_refs, observation }) =>
      environment_refs.map((environment) => [`${obligation_id} ${environment}`, observation] as const),
    ),
  );
  const claimed = claimsOn(subject.document_digest, allClaims);
  const rows = criteria.map(({ id, text, obligations }) => {
    const each = obligations.flatMap(({ id, environment_refs }) =>
      (environment_refs.length > 0 ? environment_refs : [""]).map(
        (environment) => results.get(`${id} ${environment}`) ?? "not_run",
      ),
    );
    const observed = WEAKEST_FIRST.find((value) => each.includes(value)) ?? "not_run";
    const { claim, tone } = observedRow(observed, claimed.get(id));
    return { cells: [id, claim, observed, text.replaceAll("\n", " ")], tone };
  });
  return { title: "Criteria", columns: ["Criterion", "Claimed", "Observed", "Text"], rows };
}

function obligationsTable({ observations, extensions }: ObservationReceipt): Table {
  const proofs = new Map(extensions?.mutants?.map((mutant) => [mutant.obligation_id, proofText(mutant)]));
  return {
    title: "Obligations",
    columns: ["Obligation", "Observed", "Oracle", "Falsifier"],
    rows: observations.map(({ obligation_id, observation, cause, oracle, falsifier }) => ({
      cells: [
        obligation_id,
        cause ? `${observation} (${cause})` : observation,
        oracle.evaluator_ref,
        proofs.get(obligation_id) ?? falsifier.ref,
      ],
      tone: TONES[observation],
    })),
  };
}
