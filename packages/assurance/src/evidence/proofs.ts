import type { ObservationRecord } from "./record.js";
import { type Standing, settle } from "./standing.js";

interface Spec {
  path: string;
  digest: string;
  criteria: readonly { id: string; line: number }[];
}

/** Ids may repeat within a file, so each is counted. */
function keysOf(criteria: Spec["criteria"]): string[] {
  const seen = new Map<string, number>();
  return criteria.map(({ id }) => `${seen.set(id, (seen.get(id) ?? 0) + 1).get(id)} ${id}`);
}

/** What the receipts of `spec prove` say of each criterion of one file, in the same order. */
export function weighProofs({ path, digest, criteria }: Spec, record: ObservationRecord): Standing[] {
  const keys = keysOf(criteria);
  const byLine = new Map(criteria.map(({ line }, at): [unknown, string | undefined] => [line, keys[at]]));
  const histories = new Map(keys.map((key): [string, Standing[]] => [key, []]));
  for (const { path: file, receipt, sameTree } of record.receipts) {
    const proved = receipt.extensions?.specs?.find((spec) => spec.path === path);
    if (!proved) continue;
    const freshness = sameTree && proved.document_digest === digest ? "current" : "stale";
    const observations = new Map(receipt.observations.map((each) => [each.obligation_id, each]));
    for (const [at, counted] of keysOf(proved.criteria).entries()) {
      // A receipt may list more or fewer of a file's criteria, so the count of an id can differ.
      const key = proved.document_digest === digest ? (byLine.get(proved.criteria[at]?.line) ?? "") : counted;
      const { observation, cause = null } = observations.get(proved.criteria[at]?.obligation_id ?? "") ?? {};
      if (observation) histories.get(key)?.push({ observation, freshness, stability: "unknown", cause, receipt: file });
    }
  }
  return keys.map((key) => settle(histories.get(key) ?? []));
}
