import type { Claims, Tone } from "../model.js";

export const WEAKEST_FIRST = ["REFUTED", "INCONCLUSIVE", "not_run", "CONFIRMED"] as const;
type Observed = (typeof WEAKEST_FIRST)[number];

export const TONES: Record<Observed, Tone> = {
  REFUTED: "bad",
  INCONCLUSIVE: "warn",
  not_run: "warn",
  CONFIRMED: "good",
};

/** What agents claimed of each criterion of the file that has this digest. */
export function claimsOn(digest: string, claims: readonly Claims[]): Map<string, string> {
  const runs = claims.filter(({ spec_pin }) => spec_pin.computed_content_hash === digest);
  return new Map(runs.flatMap(({ claimed_items }) => claimed_items.map(({ item_id, status }) => [item_id, status])));
}

export function observedRow(observed: Observed, claim = "no claim"): { claim: string; tone: Tone } {
  const isContradicted =
    observed === "REFUTED" ? claim === "passed" || claim === "ticked" : observed === "CONFIRMED" && claim === "failed";
  return isContradicted ? { claim: `${claim} (contradicted)`, tone: "bad" } : { claim, tone: TONES[observed] };
}
