import type { Obligation } from "../document/model.js";
import type { OpenSpec } from "../open.js";
import { findSubject } from "../subject.js";
import type { ObservationRecord } from "./record.js";

/** What the receipts say of an obligation, or of several taken together. */
export interface Standing {
  observation: "not_run" | "CONFIRMED" | "REFUTED" | "INCONCLUSIVE";
  /** Null when nothing was run. */
  freshness: "current" | "stale" | null;
  stability: "unknown" | "stable" | "flaky";
  /** Why it is not confirmed, as a code. */
  cause: string | null;
  /** The receipt that decides it. */
  receipt: string | null;
}

export interface Evidence {
  inEnvironment(obligationId: string, environment: string | null): Standing;
  /** The weakest of its environments. */
  of(obligation: Obligation): Standing;
}

const NOT_RUN: Standing = { observation: "not_run", freshness: null, stability: "unknown", cause: null, receipt: null };

export const isFreshly = (observation: Standing["observation"], standing: Standing) =>
  standing.observation === observation && standing.freshness === "current";

export const environmentsOf = ({ environment_refs }: Obligation): (string | null)[] =>
  environment_refs?.length ? environment_refs : [null];

/** Evidence is current only while the spec, its subject and the whole tree are the ones that were observed. */
export function weighEvidence(spec: OpenSpec, record: ObservationRecord | undefined): Evidence {
  const histories = new Map<string, Standing[]>();
  const subject = record && findSubject(spec);
  for (const { path, receipt, sameTree } of record?.receipts ?? []) {
    if (receipt.assurance_spec.path !== spec.path) continue;
    const sameSubject = subject?.status === "bound" && subject.file.digest === receipt.subject.document_digest;
    const freshness =
      sameTree && sameSubject && receipt.assurance_spec.document_digest === spec.digest ? "current" : "stale";
    for (const { obligation_id, environment_refs, observation, cause } of receipt.observations) {
      for (const environment of environment_refs) {
        const history = histories.get(`${obligation_id} ${environment}`) ?? [];
        history.push({ observation, freshness, stability: "unknown", cause, receipt: path });
        histories.set(`${obligation_id} ${environment}`, history);
      }
    }
  }
  const inEnvironment = (id: string, environment: string | null) =>
    environment === null ? NOT_RUN : settle(histories.get(`${id} ${environment}`) ?? []);
  return {
    inEnvironment,
    of: (obligation) => weakest(environmentsOf(obligation).map((each) => inEnvironment(obligation.id, each))),
  };
}

/** Running again until it is green erases nothing: runs that disagree on one tree are flaky. */
export function settle(history: Standing[]): Standing {
  const current = history.filter(({ freshness }) => freshness === "current");
  const newest = current.at(-1);
  if (!newest) return history.at(-1) ?? NOT_RUN;
  const against = current.findLast(
    ({ observation, cause }) => observation === "REFUTED" || cause === "oracle_survived",
  );
  if (against && current.some(({ observation }) => observation === "CONFIRMED")) {
    return { ...against, observation: "INCONCLUSIVE", stability: "flaky", cause: "runs_disagree" };
  }
  const repeated = current.length > 1 && current.every(({ cause }) => cause === newest.cause);
  return { ...(against ?? newest), stability: repeated ? "stable" : "unknown" };
}

function strength(standing: Standing): number {
  if (standing.freshness === "stale") return standing.observation === "CONFIRMED" ? 4 : 3;
  return { REFUTED: 0, INCONCLUSIVE: 1, not_run: 2, CONFIRMED: 5 }[standing.observation];
}

/** One current refutation decides; confirmation takes them all. */
export function weakest(standings: Standing[]): Standing {
  return standings.toSorted((a, b) => strength(a) - strength(b))[0] ?? NOT_RUN;
}
