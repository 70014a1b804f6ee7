// A mutant behind its switch must do just what the plain edit does, and with none on, the code must be as it was.
import { execFileSync } from "node:child_process";
import { parseSource } from "@counterfoil/syntax";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lacks, sh, tempFolder } from "#support";
import { applyMutant, changeOf, isProbed, planMutants, withProbes, withSwitches } from "../src/internal.js";

const JAVASCRIPT = `const LIMITS = { low: 2, high: [5, 9] }
function price(n, word) {
  "use strict";
  const parts = [n, -n, word?.trim().length ?? 0]
  if (n < LIMITS.low && !/^a+$/i.test(word)) parts.push(1); else parts.pop()
  for (const each of parts) { if (each > LIMITS.high[0]) break; n += each }
  n++
  switch (word) { case "b": return { n, big: n >= 4, text: \`is \${n * 2} long\` } }
  if (n === 3) throw new RangeError("too low")
  return parts.map((each) => Math.max(each, n) % 7).join("-")
}
`;
const PYTHON = `LIMITS = {"low": 2, "high": [5, 9]}
def price(n, word):
    """Doc."""
    parts = [n, -n, len(word.strip())]
    if n < LIMITS["low"] and word not in ("a", "c", "d"): parts.append(1)
    else:
        parts.pop()
    for each in parts:
        if each > LIMITS["high"][0]:
            break
        n += each
    if word == "b":
        return dict(n=n, big=n >= 4, text=f"is {n * 2} long")
    if n == 3:
        raise ValueError("too low")
    return sorted((max(each, n) % 7 for each in parts if each), key=lambda each: -each, reverse=True)
`;
const INPUTS = fc.sample(fc.tuple(fc.integer({ min: -3, max: 8 }), fc.constantFrom("a", "AA", "b", " c ")), {
  seed: 1,
  numRuns: 40,
});

async function woven(path, text) {
  const file = await parseSource(path, text);
  const mutants = planMutants(file);
  const { text: switched, switches } = withSwitches(file, mutants, 1);
  const functions = file.root.all("function").filter((node) => isProbed(node, file));
  const cases = Array.from(switches, ([mutant, { id }]) => ({
    id,
    change: changeOf(mutant),
    plain: applyMutant(text, mutant),
  }));
  expect(cases.length).toBeGreaterThan(0.95 * mutants.length);
  return {
    switched,
    probed: withProbes(file, [...functions, file.root], 1).text,
    cases: [{ id: 0, plain: text }, ...cases],
  };
}

test("in JavaScript", async () => {
  const { switched, probed, cases } = await woven("price.js", JAVASCRIPT);
  const answers = (text, { id, change }) => {
    const at = (first, count) => (first <= id && id < first + count ? id - first + 1 : 0);
    const pass = (own, value) => (own === id ? new Function(`return ${change}`)()(value) : value);
    return INPUTS.map((input) => {
      try {
        return new Function("process", `${text}\nreturn price`)({ counterfoilSwitch: { at, pass } })(...input);
      } catch (error) {
        return error.name;
      }
    });
  };
  for (const each of cases) expect(answers(switched, each), each.plain).toEqual(answers(each.plain, each));
  expect(answers(probed, cases[0])).toEqual(answers(JAVASCRIPT, cases[0]));
  expect(new Set(cases.map((each) => JSON.stringify(answers(switched, each)))).size).toBeGreaterThan(cases.length / 2);
});

test.skipIf(lacks("python3", "--version"))("in Python", async () => {
  const script = `import json, sys
given = json.load(sys.stdin)
def answers(text, case):
    on = lambda first, count: case["id"] - first + 1 if first <= case["id"] < first + count else 0
    names = {"__cf__": on, "__cfv__": lambda own, value, _: eval(case["change"])(value) if own == case["id"] else value}
    code, found = compile(text, "price", "exec"), []
    for each in given["inputs"]:
        try:
            exec(code, names)
            found.append(names["price"](*each))
        except Exception as error:
            found.append(type(error).__name__)
    return repr(found)
pairs = [[answers(given["switched"], case), answers(case["plain"], case)] for case in given["cases"]]
print(json.dumps(pairs + [[answers(given["probed"], given["cases"][0]), pairs[0][1]]]))`;
  const given = { ...(await woven("price.py", PYTHON)), inputs: INPUTS };
  const pairs = JSON.parse(execFileSync("python3", ["-c", script], { input: JSON.stringify(given), encoding: "utf8" }));
  for (const [at, [switched, plain]] of pairs.entries()) expect(switched, given.cases[at]?.plain).toEqual(plain);
  expect(new Set(pairs.flat()).size).toBeGreaterThan(pairs.length / 2);
});

test("a compiler's error is laid to the mutant whose text it is in", async () => {
  const file = await parseSource("fare.rs", "fn fare(age: u8) -> u8 { if age < 16 { 2 } else { 7 } }\n");
  const { text, blame } = withSwitches(file, planMutants(file), 1);
  expect(blame(text.indexOf("age <= 16")).map(({ description }) => description)).toEqual([
    "`age < 16` becomes `age <= 16`",
  ]);
  expect(blame(text.indexOf("fn fare"))).toEqual([]);
});

test.skipIf(lacks("rustc", "--version"))(
  "Rust builds with a pattern's mutants in it, and keeps a jump that stands for a value",
  async () => {
    const file = await parseSource(
      "sum.rs",
      `pub fn total(items: &[Option<u8>]) -> u8 {
    let mut sum = 0;
    for item in items {
        let first = match item { None => { continue; } Some(own) => *own };
        let Some(second) = item else { break; };
        if first > 9 { continue; }
        sum += match second { 3 => 4, _ => first };
    }
    sum
}
`,
    );
    const mutants = planMutants(file);
    const folder = tempFolder({ "sum.rs": withSwitches(file, mutants, 1).text });
    sh(folder, "rustc --edition 2021 --crate-type lib --emit metadata sum.rs");
    expect(mutants.filter(({ description }) => /^`(continue|break);` is dropped/.test(description))).toMatchObject([
      { line: 6 },
    ]);
  },
);
