// The policy that decides edited tests, against tables that say which test catches which mutant.
// mutants.slow.ts holds the engine itself to the real runners.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Search } from "../src/experiments/search.js";

/**
 * `old` and `now` give the mutants that each test catches, as letters. A test with a name in capitals is not edited.
 * `warmOnly` are those that only a warm runner sees the old tests catch, and `coldOnly` those that it sees no new test catch.
 */
async function decide({ old, now, warmOnly = "", coldOnly = "" }) {
  const mutants = [..."abcdefgh"].map((name, at) => ({ path: "code.js", description: name, start: at, end: at + 1 }));
  const sideOf = (table) => ({ tests: Object.entries(table).map(([id, catches]) => ({ id, catches })) });
  const sides = { old: sideOf(old), now: sideOf(now) };
  const run = (planted, tests, unseen) => {
    const catchers = tests.filter(({ catches }) =>
      planted.some(({ description }) => catches.includes(description) && !unseen.includes(description)),
    );
    return { outcome: catchers.length > 0 ? "asserted" : "survived", catchers };
  };
  const planting = {
    reaching: (side) => side.tests,
    isStatic: () => false,
    failureOf() {},
    map: async () => true,
    callsOf: () => new Map(),
    narrowed: async () => [],
    try: async (side, mutant, tests) => run([mutant], tests, side === sides.now ? coldOnly : ""),
  };
  const experiment = {
    plan() {},
    textsOf: async (...planted) => planted,
    treeWith() {},
    confirm: async (side, edit, tests = side.tests) =>
      run(edit.texts ?? [edit], tests, side === sides.old ? warmOnly : ""),
  };
  const touched = sides.now.tests.filter(({ id }) => id !== id.toUpperCase());
  const context = { ...sides, experiment, touched, evidence: { source: { diff() {} }, trees: {} } };
  const editedOf = ({ id }) => ({
    direct: true,
    isRemoved: !(id in now),
    definition: { names: [id], nodes: [] },
    cause: {},
    source: {},
  });
  const edited = new Map(sides.old.tests.map((each) => [editedOf(each), [each]]));
  await new Search(context, { tests: sides.old.tests, runsCode: () => true }, planting, edited, touched).run(mutants);
  return [...edited.keys()].map(({ outcome, bug, isReplaced }) =>
    [outcome, bug?.description, isReplaced && "replaced"].filter(Boolean).join(" "),
  );
}

test.each([
  ["a test that catches as much", { old: { one: "ab" }, now: { one: "abc" } }, ["no_weaker"]],
  ["a test that catches less", { old: { one: "ab" }, now: { one: "a" } }, ["weaker b"]],
  ["a loss that another test makes good", { old: { one: "ab" }, now: { one: "a", OTHER: "b" } }, ["no_weaker"]],
  ["two losses", { old: { one: "ab", two: "cd" }, now: { one: "a", two: "c" } }, ["weaker b", "weaker d"]],
  [
    "two tests that become a table",
    { old: { one: "a", two: "b" }, now: { table: "ab" } },
    ["no_weaker replaced", "no_weaker replaced"],
  ],
  ["a test that goes, with nothing in its place", { old: { one: "a" }, now: { OTHER: "a" } }, ["no_weaker"]],
  ["a test that never caught anything", { old: { one: "" }, now: { one: "" } }, ["undecided"]],
  [
    "a catch that a plain edit does not repeat",
    { old: { one: "ab" }, now: { one: "b" }, warmOnly: "a" },
    ["no_weaker"],
  ],
  ["a real loss behind one that is not", { old: { one: "abh" }, now: { one: "ab" }, coldOnly: "a" }, ["weaker h"]],
])("%s", async (_, table, outcomes) => {
  expect(await decide(table)).toEqual(outcomes);
});

test("a test is weaker just when it caught a mutant that no test now does, whatever a warm runner misses", async () => {
  const caught = fc.subarray([..."abcdefgh"]).map((letters) => letters.join(""));
  const tables = fc.record({
    old: fc.record({ one: caught, two: caught }),
    now: fc.record({ one: caught, two: caught, OTHER: caught }),
    coldOnly: caught,
  });
  const isExact = fc.asyncProperty(tables, async (table) => {
    const hasLoss = (letters) => [...letters].some((letter) => !Object.values(table.now).join().includes(letter));
    expect((await decide(table)).map((outcome) => outcome.startsWith("weaker"))).toEqual(
      Object.values(table.old).map(hasLoss),
    );
  });
  await fc.assert(isExact, { seed: 1, numRuns: 300 });
});
