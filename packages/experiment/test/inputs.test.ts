import fc from "fast-check";
import { expect, test } from "vitest";
import { copy, described, make } from "../../runners/src/serving/call-values.js";
import { Dice } from "../src/behaviour/dice.js";
import { sampleOf } from "../src/behaviour/patterns.js";
import { spell } from "../src/behaviour/spelling.js";
import { isPlain, isSame, sizeOf } from "../src/behaviour/values.js";
import { simpler, vary } from "../src/behaviour/vary.js";

const SEEDED = { seed: 1, numRuns: 300 };
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(
      fc.string({ unit: "binary" }),
      fc.integer(),
      fc.boolean(),
      fc.bigInt(),
      fc.constantFrom(null, undefined, 0.5),
    ),
    fc.array(tie("data"), { maxLength: 4 }),
    fc.dictionary(fc.string(), tie("data"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const stock = () => ({
  dice: new Dice(),
  hints: { texts: ["--"], numbers: [42], patterns: ["\\d+[a-c]"], fields: [] },
  seen: new Map(),
  options: [],
  words: new Set(),
});
const typeOf = (value) => value?.type ?? typeof value;

test("a value is made again from its description, and from its spelling", () => {
  fc.assert(
    fc.property(data, (value) => {
      const description = described(value, false);
      expect(make(description, () => [], globalThis)).toEqual(value);
      expect(new Function(`return ${spell(description, false)}`)()).toEqual(value);
      expect(isSame(description, described(copy(value, globalThis), true))).toBe(true);
    }),
    SEEDED,
  );
});

test("varying and shrinking keep a value's type, and shrinking makes it smaller", () => {
  const own = stock();
  fc.assert(
    fc.property(data, (value) => {
      const description = described(value, false);
      for (const other of [vary(description, own), ...simpler(description, own.seen)])
        expect([typeOf(other), isPlain(other)]).toEqual([typeOf(description), true]);
      for (const other of simpler(description, own.seen)) expect(sizeOf(other)).toBeLessThan(sizeOf(description));
    }),
    SEEDED,
  );
});

test.each(["^v?(\\d+)\\.(\\d{1,3})$", "^(?:ab|c[d-f]+)*\\x41$", "^(?<unit>[kM]i?B)\\s*\\/s$"])(
  "makes texts that fit %s",
  (pattern) => {
    const dice = new Dice();
    const samples = Array.from({ length: 50 }, () => sampleOf(pattern, dice));
    expect(samples.filter((sample) => !new RegExp(pattern).test(sample))).toEqual([]);
    expect(new Set(samples).size).toBeGreaterThan(5);
  },
);

class Tab {
  constructor(fields) {
    Object.assign(this, fields);
  }
}

test.each([
  [0.1 + 0.2, 0.3, true],
  [new Set([1, 2]), new Set([2, 1]), true],
  [{ a: 1, b: 2 }, { b: 2, a: 1, c: undefined }, true],
  [new Tab({ total: 1, _cache: 1 }), new Tab({ total: 1, _cache: 2, extra: 0 }), true],
  [new Tab({ total: 1 }), new Tab({ total: 2 }), false],
  [[1, 2], [2, 1], false],
  [{ a: 1 }, { a: 1, b: 2 }, false],
  [1e12, 1e12 + 1, false],
  ["1", 1, false],
  [null, undefined, false],
])("%o and %o count as the same: %s", (one, other, expected) => {
  expect(isSame(described(one, true), described(other, true))).toBe(expected);
});

test("an object with private fields is shared, since a copy would not work", () => {
  class Safe {
    #code = 7;
    open = () => this.#code;
  }
  const [safe, tab] = [new Safe(), new Tab({ items: [1] })];
  const [shared, copied] = copy([safe, tab], globalThis);
  expect([shared === safe, copied instanceof Tab, copied.items === tab.items]).toEqual([true, true, false]);
});
