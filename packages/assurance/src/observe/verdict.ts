import { applying, type Limitation } from "@counterfoil/core/internal";
import type { Obligation } from "../document/model.js";
import { abridged } from "../wording.js";
import type { Account, ObservationFinding } from "./bench.js";
import type { Conclusion } from "./conclude.js";
import type { Observation } from "./oracle.js";

/** The ways in which an oracle can be unable to tell a good tree from a bad one. */
const WEAK_ORACLE = new Set([
  "oracle_survived",
  "oracle_missing",
  "oracle_ran_no_test",
  "no_mutants",
  "mutants_crashed",
  "mutant_limit_reached",
]);

export const OUTSIDE_DIGEST: Limitation = {
  code: "outside_digest",
  message:
    "files outside the root, and untracked ones that a .gitignore excludes, can change without making this stale",
};

export const faultOf = (cause: string) =>
  ({ code: WEAK_ORACLE.has(cause) ? "weak_oracle" : cause, severity: "error" }) as const;

export function findingsOf({ observation: { obligation_id, cause }, explanation }: Conclusion): ObservationFinding[] {
  if (cause === null) return [];
  return [{ ...faultOf(cause), obligation_id, message: `${obligation_id}: ${explanation}` }];
}

export function tally(results: { observation: string }[], total: number): string {
  const counts = ["CONFIRMED", "REFUTED", "INCONCLUSIVE"].map(
    (value) => [results.filter(({ observation }) => observation === value).length, value.toLowerCase()] as const,
  );
  const rest = counts.reduce((left, [count]) => left - count, total);
  return [...counts, [rest, "not run"] as const]
    .flatMap(([count, word]) => (count > 0 ? `${count} ${word}` : []))
    .join(", ");
}

/** The part of a receipt that the runs alone decide. */
export function evidenceOf(
  conclusions: Conclusion[],
): Pick<Account, "observations" | "runs" | "limitations" | "extensions"> {
  const mutants = conclusions.flatMap(({ caught, observation: { obligation_id } }) =>
    caught ? { obligation_id, ...caught } : [],
  );
  return {
    observations: conclusions.map(({ observation }) => observation),
    runs: conclusions.flatMap(({ baseline, falsified }) => [baseline, falsified].flatMap((run) => run ?? [])),
    limitations: applying([
      [
        mutants.some(({ planted_with }) => planted_with > 0),
        "mutants_planted_together",
        "mutants were planted several at a time, in code that different tests name; a test that reaches other code without naming it may have caught another mutant than the one shown",
      ],
    ]),
    ...(mutants.length > 0 && { extensions: { mutants } }),
  };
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
  ]).concat(OUTSIDE_DIGEST);
}
