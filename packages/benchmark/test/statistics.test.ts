import fc from "fast-check";
import { expect, it } from "vitest";
import { corrected, interval, pairedChance, passAll, passAt } from "../src/score/statistics.js";

const once = (passes) => ({ attempts: 1, passes });
const close = (values) => values.map((value) => expect.closeTo(value, 4));

it("gives the published values", () => {
  const tally = { attempts: 10, passes: 3 };
  expect([passAt(tally, 2), passAt(tally, 5), passAll(tally, 2)]).toEqual(close([0.533333, 0.916667, 0.066667]));
  expect([...interval(0.8, 10), ...interval(0, 10)]).toEqual(close([0.49016, 0.94332, 0, 0.27753]));
  const pairs = [...Array(8).fill([once(1), once(0)]), ...Array(2).fill([once(0), once(1)]), [once(1), once(1)]];
  expect(pairedChance(pairs)).toBe(0.109375);
  expect(corrected([0.04, 0.01, 0.03])).toEqual(close([0.06, 0.03, 0.06]));
});

it("agrees with flipping every task's sign by brute force", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { maxLength: 8 }), (passes) => {
      const gaps = passes.map(([a, b]) => a - b);
      const totals = gaps.reduce((sums, gap) => sums.flatMap((sum) => [sum + gap, sum - gap]), [0]);
      const asLarge = totals.filter((total) => Math.abs(total) >= Math.abs(totals[0])).length;
      const pairs = passes.map((pair) => pair.map((each) => ({ attempts: 3, passes: each })));
      expect(pairedChance(pairs)).toBeCloseTo(asLarge / totals.length, 10);
    }),
    { seed: 1 },
  );
});
