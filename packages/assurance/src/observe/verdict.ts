import { applying, type Limitation } from "@counterfoil/core";
import type { ObservationReceipt } from "@counterfoil/receipts";
import type { Obligation } from "../document/model.js";
import { abridged } from "../wording.js";
import type { Observation } from "./oracle.js";

export type ObservationFinding = ObservationReceipt["findings"][number];

/** The ways in which an oracle can be unable to tell a good tree from a bad one. */
const WEAK_ORACLE = new Set(["oracle_survived", "oracle_missing", "oracle_ran_no_test"]);

export function findingsOf({ obligation_id, cause }: Observation, explanation: string): ObservationFinding[] {
  if (cause === null) return [];
  const code = WEAK_ORACLE.has(cause) ? "weak_oracle" : cause;
  return [{ code, severity: "error", obligation_id, message: `${obligation_id}: ${explanation}` }];
}

export function detailOf(observations: Observation[], total: number): string {
  const tally = (["CONFIRMED", "REFUTED", "INCONCLUSIVE"] as const)
    .map((value) => [observations.filter(({ observation }) => observation === value).length, value] as const)
    .filter(([count]) => count > 0)
    .map(([count, value]) => `${count} ${value.toLowerCase()}`);
  const rest = total - observations.length;
  return `of ${total} obligation(s): ${[...tally, ...(rest > 0 ? [`${rest} not run`] : [])].join(", ")}`;
}

export function limitationsOf(obligations: Obligation[], observations: Observation[]): Limitation[] {
  const observed = new Map(
    observations.map(({ obligation_id, environment_refs }) => [obligation_id, environment_refs]),
  );
  const unobserved = obligations.filter(({ id }) => !observed.has(id)).map(({ id }) => id);
  const elsewhere = obligations.flatMap(({ id, environment_refs = [] }) =>
    environment_refs.filter((each) => observed.get(id)?.includes(each) === false).map((each) => `${id} in ${each}`),
  );
  return applying([
    [
      unobserved.length > 0,
      "obligations_not_run",
      `not run, because undesigned or not selected: ${abridged(unobserved)}`,
    ],
    [
      elsewhere.length > 0,
      "environments_not_run",
      `not run, because this machine stood for another environment: ${abridged(elsewhere)}`,
    ],
    [
      true,
      "oracle_meaning_unreviewed",
      "an oracle was shown one known fault; whether it tests what its criterion says is for a reviewer",
    ],
    [true, "environment_unverified", "an environment is a name that the caller gave this machine; nothing checked it"],
    [
      true,
      "outside_digest",
      "files outside the root, and untracked ones that a .gitignore excludes, can change without making this stale",
    ],
  ]);
}
