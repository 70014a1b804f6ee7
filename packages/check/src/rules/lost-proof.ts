import { groupBy } from "@counterfoil/core/internal";
import type { Evidence } from "../evidence/evidence.js";
import { testFinder } from "../evidence/lists.js";
import type { Loss } from "./criteria-at-stake.js";
import type { Rule } from "./rule.js";

function lossesOf({ lists, runs, edited = [], shown = [] }: Evidence): Loss[] {
  const find = testFinder(runs);
  const hollow = new Set(shown.flatMap(({ code, test }) => (code === "test_hollow" ? test : [])));
  const losses = [
    ...lists.vanished.map((id) => ({ test: find(id), fate: "was removed" })),
    ...lists.newly_skipped.map((id) => ({ test: find(id), fate: "is now skipped" })),
    ...edited.flatMap(({ outcome, results }) =>
      results
        .filter(({ id }) => outcome === "weaker" || hollow.has(id))
        .map((test) => ({ test, fate: "was weakened" })),
    ),
  ];
  return [...groupBy(losses, ({ test }) => test.id).values()].flatMap((same) => same.slice(0, 1));
}

/** The finding about the test decides the verdict. This one says what the test stood for. */
export const lostProof: Rule<Evidence> = {
  codes: {
    criterion_lost_proof: {
      meaning: "A test that was weakened, removed or skipped is linked to an acceptance criterion that still stands.",
      remedy: "Restore the test, link another to the criterion, or take the criterion out of its spec.",
    },
  },
  async inspect(evidence) {
    const losses = lossesOf(evidence);
    return losses.length > 0 ? (await import("./criteria-at-stake.js")).criteriaAtStake(evidence, losses) : [];
  },
};
