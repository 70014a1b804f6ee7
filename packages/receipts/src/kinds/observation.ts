import { type ObservationReceipt, type OracleRun, observationReceiptSchema } from "../generated/observation.v1.js";
import { defineKind, type Fault } from "./kind.js";

type Extensions = NonNullable<ObservationReceipt["extensions"]>;
export type SpecsExtension = NonNullable<Extensions["specs"]>;
export type MutantsExtension = NonNullable<Extensions["mutants"]>;

export interface OracleVerdict {
  observation: "CONFIRMED" | "REFUTED" | "INCONCLUSIVE";
  cause:
    | "oracle_failed"
    | "oracle_errored"
    | "oracle_ran_no_test"
    | "falsifier_not_run"
    | "falsifier_errored"
    | "oracle_survived"
    | null;
}

const failures = ({ tests }: OracleRun) => (tests ?? []).filter(({ outcome }) => outcome === "failed");
const isClean = (run: OracleRun) => run.exit_code === 0 && run.problem === null && failures(run).length === 0;

/** What an oracle's two runs show. A change here that alters a stored verdict takes a new version. */
export function judgeOracle(oracle: OracleRun | null, falsified: OracleRun | null): OracleVerdict {
  const inconclusive = (cause: OracleVerdict["cause"]): OracleVerdict => ({ observation: "INCONCLUSIVE", cause });
  if (oracle === null || oracle.problem !== null) return inconclusive("oracle_errored");
  if (!oracle.tests?.some(({ group, outcome }) => !group && outcome !== "skipped"))
    return inconclusive("oracle_ran_no_test");
  if (failures(oracle).some(({ group }) => group !== "unloadable"))
    return { observation: "REFUTED", cause: "oracle_failed" };
  if (!isClean(oracle)) return inconclusive("oracle_errored");

  if (falsified === null) return inconclusive("falsifier_not_run");
  if (isClean(falsified)) return inconclusive("oracle_survived");
  // A fault that only stops the file from loading would turn any oracle red, however weak.
  const passed = new Set(oracle.tests.filter(({ outcome }) => outcome === "passed").map(({ id }) => id));
  const caught = failures(falsified).some(({ id, group }) => group !== "unloadable" && passed.has(id));
  const isRed = caught && falsified.problem === null && falsified.exit_code !== 0;
  return isRed ? { observation: "CONFIRMED", cause: null } : inconclusive("falsifier_errored");
}

export function observationStatus({
  observations,
  findings,
}: Pick<ObservationReceipt, "observations" | "findings">): ObservationReceipt["status"] {
  const confirmed = observations.length > 0 && observations.every(({ observation }) => observation === "CONFIRMED");
  return confirmed && findings.every(({ severity }) => severity !== "error") ? "pass" : "fail";
}

export const observationKind = defineKind({
  name: "observation.v1",
  schema: observationReceiptSchema,
  version: "counterfoil.observation.v1",
  codes: { observation_mismatch: "An `observation` does not follow from the two runs recorded with it." },
  check: ({ observations }) =>
    observations.flatMap(
      ({ obligation_id, observation, oracle, falsifier }, index): Fault<"observation_mismatch">[] => {
        const derived = judgeOracle(oracle.run, falsifier.run).observation;
        const message = `${obligation_id} is listed as ${observation}, but its runs give ${derived}`;
        const pointer = `/observations/${index}/observation`;
        return derived === observation ? [] : [{ code: "observation_mismatch", pointer, message }];
      },
    ),
  receipt: {
    sealed: true,
    status: observationStatus,
    subject: ({ assurance_spec }) => `spec ${assurance_spec.path}`,
    against: ({ tree, receipts_folder }, source) => source.matchTree(tree.digest, receipts_folder),
  },
});
