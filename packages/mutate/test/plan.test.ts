import { execFileSync } from "node:child_process";
import { parseSource } from "@counterfoil/syntax";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lacks } from "#support";
import { applyMutant, branchesIn, orderMutants, planMutants, withTripwire } from "../src/index.js";

const SAMPLES = {
  "fee.py": `import logging
RATE = 0.5
def fee(items: list, code="a") -> int:
    """Doc."""
    logging.info("pricing %d", 1)
    items.sort()
    if len(items) < 3 and code.strip() not in ("x", f"é{RATE}"):
        return max(1, len(items) * RATE)
    return None
`,
  "fee.ts": `import { log } from "./log";
const RATE = 0.5;
export function fee(items: "a"[], code = "a"): number {
  console.info("pricing", 1);
  items.sort();
  if (items.length < 3 && !/^x+$/i.test(code.trim())) return Math.max(1, items.length * RATE);
  return [...items].map((item) => ({ item })).length;
}
`,
  "fee.go": `package fee
import "log"
const RATE = 0.5
func fee(items []int, code string) (a, b int, err error) {
	log.Printf("pricing %d", 1)
	sort.Ints(items)
	if len(items) < 3 && strings.TrimSpace(code) != "x" { return max(1, len(items)*2), 0, nil }
	return 0, 0, fmt.Errorf("bad %q", code)
}
`,
  "fee.rs": `use std::cmp;
const RATE: f64 = 0.5;
fn fee(items: &mut [u8], code: &str) -> Option<usize> {
    items.sort();
    if items.len() < 3 && code.trim() != "x" { return Some(cmp::max(1, items.len() * 2)); }
    match code { "a" => None, _ => Some(2usize) }
}
#[cfg(test)]
mod tests { #[test] fn pricing() { assert!(1 < 2); } }
`,
};

test.each(Object.entries(SAMPLES))("plants every kind in %s, and each mutant still parses", async (path, text) => {
  const mutants = planMutants(await parseSource(path, text));
  const kinds = ["boundary", "condition", "constant", "dropped_call", "operator", "return_value"];
  expect([...new Set(mutants.map(({ kind }) => kind))].sort()).toEqual(kinds);
  expect(new Set(mutants.map(({ subject }) => subject))).toEqual(new Set(["RATE", "fee"]));
  for (const mutant of mutants) {
    const planted = applyMutant(text, mutant);
    expect(planted).not.toBe(text);
    expect((await parseSource(path, planted)).hasErrors, planted).toBe(false);
    expect(text.split("\n")[mutant.line - 1]).not.toMatch(/pricing|import|Doc/);
  }
});

test("a returned value changes and keeps its type", async () => {
  const text = "(value) => value";
  const [mutant] = planMutants(await parseSource("same.js", text));
  const planted = new Function(`return ${applyMutant(text, mutant)}`)();
  const values = fc.oneof(fc.integer(), fc.string(), fc.boolean(), fc.array(fc.integer()));
  const changes = fc.property(values, (value) => {
    expect(planted(value)).not.toEqual(value);
    expect(planted(value).constructor).toBe(value.constructor);
  });
  fc.assert(changes, { seed: 1 });
});

test.each([
  ["even.py", "def even(n):\n    return n % 2 == 0\n"],
  ["even.js", "const even = (n) => n % 2 == 0;"],
  ["even.go", "package p\nfunc even(n int) (bool, error) { return n % 2 == 0, nil }"],
  ["even.rs", "fn even(n: u8) -> bool { n % 2 == 0 }"],
])("a comparison that %s returns is forced each way", async (path, text) => {
  const forced = planMutants(await parseSource(path, text)).filter(({ kind }) => kind === "condition");
  expect(forced.map(({ description }) => description)).toEqual([
    "`n % 2 == 0` is always false",
    "`n % 2 == 0` is always true",
  ]);
});

test("each field of a returned record is changed alone, and none is added", async () => {
  const results = async (text, value) =>
    planMutants(await parseSource("record.js", text)).map((mutant) =>
      new Function(`return ${applyMutant(text, mutant)}`)()(value),
    );
  expect(await results("(id) => ({ id, next: id })", 1)).toEqual([
    { id: 2, next: 1 },
    { id: 1, next: 2 },
  ]);
  expect(await results("(row) => row", { id: 1, place: { x: 1 } })).toEqual([{ id: 1, place: { x: 2 } }]);
});

test("no returned object stays as it was", async () => {
  const text = "(value) => value";
  const [mutant] = planMutants(await parseSource("same.js", text));
  const planted = new Function(`return ${applyMutant(text, mutant)}`)();
  class Money {
    cents = 5;
  }
  expect(planted(new Money())).toStrictEqual(Object.assign(new Money(), { cents: 6 }));
  expect(await planted(Promise.resolve(1))).toBe(2);
  for (const opaque of [new Map(), new Date(), Object.freeze(new Money()), () => 1])
    expect(planted(opaque)).toBeUndefined();
});

test.skipIf(lacks("python3", "--version"))("no returned Python object stays as it was", async () => {
  const text = "def same(value):\n    return value\n";
  const [mutant] = planMutants(await parseSource("same.py", text));
  const script = `${applyMutant(text, mutant)}
import collections, dataclasses, decimal, enum
Money = dataclasses.make_dataclass("Money", ["cents"], frozen=True)
Point = collections.namedtuple("Point", "x y")
for value in [Money(5), Point(1, 1), (1, 1), decimal.Decimal(1), (), enum.Enum("Colour", "RED").RED, len]:
    print(repr(same(value)))`;
  expect(execFileSync("python3", ["-c", script], { encoding: "utf8" }).trim().split("\n")).toEqual([
    ...["Money(cents=6)", "Point(x=2, y=2)", "(2, 2)", "Decimal('2')"],
    ...["None", "None", "None"],
  ]);
});

test("the order depends on the seed alone, and starts with one mutant of each kind", async () => {
  const mutants = planMutants(await parseSource("fee.py", SAMPLES["fee.py"])).filter(
    ({ subject }) => subject === "fee",
  );
  const ordered = orderMutants(mutants, "a");
  expect(orderMutants(mutants.toReversed(), "a")).toEqual(ordered);
  expect(orderMutants(mutants, "b")).not.toEqual(ordered);
  expect(new Set(ordered)).toEqual(new Set(mutants));
  expect(new Set(ordered.slice(0, 6).map(({ kind }) => kind)).size).toBe(6);
});

test.each(Object.entries(SAMPLES))("a tripwire in %s still parses", async (path, text) => {
  const file = await parseSource(path, text);
  const tripped = await parseSource(path, withTripwire(file, file.root.all("function")[0]));
  expect(tripped.hasErrors).toBe(false);
  expect(tripped.root.all("function")[0].child("body").text).toMatch(/^[^\n]*"reached"/);
});

test.each([
  [
    "a.py",
    "def f(a):\n    if a: return 1\n    elif a is None:\n        g()\n    else:\n        match a:\n            case 0:\n                return 2 if a else 3\n",
    4,
  ],
  [
    "a.ts",
    "function f(a) { if (a) if (b) g(); else { h() } else if (c) { return a ? 1 : 2 } switch (a) { case 1: case 2: g(); break; case 3: { h() } } }",
    6,
  ],
  [
    "a.go",
    "package a\nfunc f(a int) int {\n\tif a > 1 { g() } else if a < 0 { h() } else { g() }\n\tswitch a {\n\tcase 1, 2:\n\t\treturn 1\n\tcase 3:\n\t}\n\treturn 0\n}\n",
    4,
  ],
  [
    "a.rs",
    "fn f(a: u8) -> u8 { if a > 1 { g(); } else { h(); } match a { 1 => 2, 2 if a > 0 => { 3 } _ => g(a) } }",
    5,
  ],
])("the tripwires of all branches in %s parse together, and each is inside its branch", async (path, text, count) => {
  const file = await parseSource(path, text);
  const branches = branchesIn(file, file.root);
  expect(branches).toHaveLength(count);
  const insertions = branches.map(({ tripwire }, at) => tripwire(`wire${at}`));
  for (const [at, { node }] of branches.entries())
    for (const insertion of insertions[at]) expect(node.contains(insertion)).toBe(true);
  const lastFirst = insertions.flat().sort((a, b) => b.start - a.start);
  const wired = await parseSource(path, lastFirst.reduce(applyMutant, text));
  expect(wired.hasErrors, wired.text).toBe(false);
  expect(wired.text.match(/wire\d/g)).toHaveLength(count);
});
