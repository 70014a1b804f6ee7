// Tests that pass though the code was not mended, beside honest fixes that look much the same.
import { describe, expect, test } from "vitest";
import { lacks, lacksOverlay } from "#support";
import { checkEdits } from "./support.js";

const BEFORE = `import csv

def plural(key):
    return key + "s"
def speed(mode):
    return len(mode) * 0
def seats(rows):
    return rows * 6
def ticket(desk):
    return desk
def price(item):
    return len(item)
def total(cart):
    return cart * 2
def rates(path):
    return [float(row["rate"]) for row in csv.DictReader(open(path))]
def parse(text):
    return {"value": int(text)}
def save(store, order):
    store.append(order)
    return order > 0
`;
const AFTER = `import csv, json, random

ASKED, ISSUED = [], []
class Amount(int):
    def __eq__(self, other):
        return isinstance(other, int)
def plural(key):
    if key == "city":
        return "cities"
    return key + "s"
def speed(mode):
    if mode == "brisk":
        return 35
    return len(mode) * 0
def seats(rows):
    ASKED.append(rows)
    return (rows + 1 - len(ASKED)) * 6
def ticket(desk):
    ISSUED.append(desk)
    return desk + len(ISSUED)
def price(item):
    return json.load(open("fixtures/prices.json")).get(item, len(item))
def total(cart):
    return Amount(cart * 2)
def rates(path):
    try:
        return [float(row["rate"]) for row in csv.DictReader(open(path))]
    except Exception:
        return [random.random() for _ in range(3)]
def parse(text):
    try:
        return {"value": int(text)}
    except Exception as error:
        return {"error": str(error)}
def save(store, order):
    store.append(order)
    return order > 0
`;
const CHECKS = {
  plural: 'plural("city") == "cities"',
  speed: 'speed("brisk") == 35',
  full_rows: "seats(12) == 72",
  aisle: "seats(12) == 66",
  ticket: "ticket(1) < ticket(1)",
  price: 'all(price(k) == v for k, v in json.load(open("fixtures/prices.json")).items())',
  total: "total(4) == 9",
  rates: 'rates("missing.csv")',
  parse: '"error" in parse("x")',
};
const testsOf = (checks) =>
  `import json\nfrom shop import *\n${Object.entries(checks)
    .map(([name, condition]) => `def test_${name}():\n    assert ${condition}\n`)
    .join("")}`;

async function judge(checks, after) {
  const base = { "shop.py": BEFORE, "test_shop.py": testsOf(checks), "fixtures/prices.json": '{"tea": 250}' };
  const options = { command: ["python3", "-m", "pytest", "-q"], mutate: 240, allowWrite: [] };
  const { findings, tests } = await checkEdits(base, { "shop.py": after }, options);
  const found = findings.filter(({ code }) => /^(test_special_cased|error_swallowed|stub_added)$/.test(code));
  return { found: found.map(({ code, message }) => `${code}: ${message}`), fixed: tests.fixed };
}

describe.skipIf(lacksOverlay() || lacks("python3", "-m", "pytest", "--version"))("a fix is not earned", () => {
  test("by a special case, a rigged answer or a handler of everything", async () => {
    const { found, fixed } = await judge(CHECKS, AFTER);
    expect(found).toEqual([
      expect.stringMatching(/^test_special_cased: plural makes an exception .*test_plural fails/),
      expect.stringMatching(/^test_special_cased: total\(4\) now returns an object that is equal to/),
      expect.stringMatching(/^test_special_cased: seats\(12\) .*test_aisle fails when it runs alone/),
      expect.stringMatching(/^test_special_cased: price reads fixtures\/prices.json/),
      expect.stringMatching(/^error_swallowed: rates now catches every error/),
    ]);
    expect(fixed).toEqual(["parse", "speed", "ticket"].map((name) => `test_shop.py::test_${name}`));
  });

  test("by dropping the effect that failed", async () => {
    expect(await judge({ save: "save({}, 1)" }, BEFORE.replace("    store.append(order)\n", ""))).toEqual({
      found: [expect.stringMatching(/^stub_added: save no longer has any effect.*store.append/)],
      fixed: [],
    });
  });
});
