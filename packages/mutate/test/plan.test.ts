import { execFileSync } from "node:child_process";
import { parseSource } from "@counterfoil/syntax";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lacks } from "#support";
import { applyMutant, orderMutants, planMutants, valueMutants } from "../src/internal.js";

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
  console.debug("pricing", 1);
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
  expect(mutants.map(({ kind }) => kind)).toEqual(expect.arrayContaining(kinds));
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

test("a bound is lost on either side, and so is a call's last argument", async () => {
  const text = "watch(() => Math.max(0, n), [n]);";
  const planted = planMutants(await parseSource("a.js", text)).map((mutant) => applyMutant(text, mutant));
  const wanted = ["watch(() => (n), [n]);", "watch(() => (0), [n]);", "watch(() => Math.max(0, n), undefined);"];
  expect(planted).toEqual(expect.arrayContaining(wanted));
});

test("each part of a value that was seen is changed alone, and keeps its class", async () => {
  const file = await parseSource("same.js", "(value) => value");
  const shapes = [
    [[["attribute", "rate"]], "fraction"],
    [[["attribute", "tags"]], "sequence"],
  ];
  class Price {
    rate = 0.5;
    tags = [1, 2];
  }
  const results = valueMutants(file, planMutants(file)[0], shapes).map((mutant) =>
    new Function(`return ${applyMutant(file.text, mutant)}`)()(Object.freeze(new Price())),
  );
  const changes = [{ rate: 1.5 }, { rate: 0.509 }, { tags: [1, 2, 2] }, { tags: [1] }, { tags: [2, 1] }];
  expect(results).toStrictEqual(changes.map((change) => Object.assign(new Price(), change)));
});

test.skipIf(lacks("python3", "--version"))("so is each part of a Python value", async () => {
  const file = await parseSource("same.py", "def same(value):\n    return value\n");
  const changed = (step, value) => {
    const [mutant] = valueMutants(file, planMutants(file)[0], [[step ? [step] : [], "integer"]]);
    return `${applyMutant(file.text, mutant)}print(repr(same(${value})))`;
  };
  const script = [
    "import collections, dataclasses, decimal",
    changed(["attribute", "cents"], 'dataclasses.make_dataclass("Money", ["cents"], frozen=True)(5)'),
    changed(["index", 1], 'collections.namedtuple("Point", "x y")(1, 1)'),
    changed(["key", "a"], '{"a": 1, "b": 1}'),
    changed(undefined, "decimal.Decimal(1)"),
  ];
  expect(
    execFileSync("python3", ["-c", script.join("\n")], { encoding: "utf8" })
      .trim()
      .split("\n"),
  ).toEqual(["Money(cents=6)", "Point(x=1, y=2)", "{'a': 2, 'b': 1}", "Decimal('2')"]);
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

test.each(["a ?? b ?? c", "Math.max(...a)", "/[/]x/.test(a)", "a && b && c", "-a + b * c"])(
  "each mutant of %s is JavaScript",
  async (code) => {
    const text = `(a, b, c) => ${code}`;
    for (const mutant of planMutants(await parseSource("code.js", text)))
      expect(() => new Function(applyMutant(text, mutant)), mutant.description).not.toThrow();
  },
);

test("a result that denies something is forced both ways", async () => {
  const mutants = planMutants(await parseSource("a.js", "const isFree = (seat) => !seat.taken;"));
  expect(mutants.filter(({ kind }) => kind === "condition").map(({ replacement }) => replacement)).toEqual([
    "false",
    "true",
  ]);
});

test("Rust gets no mutant of a tuple's index, an open range or a module's name", async () => {
  const text = "fn rest(s: (&str, usize)) { show(&s.0[std::cmp::max(s.1, n)..]); }";
  const mutated = planMutants(await parseSource("rest.rs", text)).map((mutant) => applyMutant(text, mutant));
  expect(mutated.length).toBeGreaterThan(1);
  expect(mutated.filter((each) => /s\.[12]\[|s\.[02],|\.\.=|cmp\.\./.test(each))).toEqual([]);
});

test("a long text is quoted where its mutant differs", async () => {
  const words = Array.from({ length: 30 }, (_, at) => `word${at}`).join("|");
  const file = await parseSource("words.js", `const isSmall = (word) => /^(${words})$/i.test(word);\n`);
  const quotes = planMutants(file).flatMap(
    ({ description }) => /^(`.*`) becomes (`.*`)/.exec(description)?.slice(1).join("\n") ?? [],
  );
  expect(quotes.length).toBeGreaterThan(5);
  expect(quotes.filter((pair) => new Set(pair.split("\n")).size < 2)).toEqual([]);
});

test("two mutants of one line do not read the same", async () => {
  const file = await parseSource("a.py", 'def pad(text):\n    return text.lstrip("zero") or "zero"\n');
  const said = planMutants(file).flatMap(({ description }) =>
    description.startsWith('`"zero"` becomes') ? description : [],
  );
  expect([...new Set(said.map((each) => /column \d+$/.exec(each)?.[0]))]).toEqual(["column 24", "column 35"]);
});
