import { parseSource } from "@counterfoil/syntax";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyFault, orderFaults, planFaults, withTripwire } from "../src/index.js";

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

test.each(Object.entries(SAMPLES))("plants every kind in %s, and each fault still parses", async (path, text) => {
  const faults = planFaults(await parseSource(path, text));
  const kinds = ["boundary", "condition", "constant", "dropped_call", "operator", "return_value"];
  expect([...new Set(faults.map(({ kind }) => kind))].sort()).toEqual(kinds);
  expect(new Set(faults.map(({ subject }) => subject))).toEqual(new Set(["RATE", "fee"]));
  for (const fault of faults) {
    const planted = applyFault(text, fault);
    expect(planted).not.toBe(text);
    expect((await parseSource(path, planted)).hasErrors, planted).toBe(false);
    expect(text.split("\n")[fault.line - 1]).not.toMatch(/pricing|import|Doc/);
  }
});

test("a returned value changes and keeps its type", async () => {
  const text = "(value) => value";
  const [fault] = planFaults(await parseSource("same.js", text));
  const planted = new Function(`return ${applyFault(text, fault)}`)();
  const values = fc.oneof(fc.integer(), fc.string(), fc.boolean(), fc.array(fc.integer()));
  const changes = fc.property(values, (value) => {
    expect(planted(value)).not.toEqual(value);
    expect(planted(value).constructor).toBe(value.constructor);
  });
  fc.assert(changes, { seed: 1 });
});

test("the order depends on the seed alone, and starts with one fault of each kind", async () => {
  const faults = planFaults(await parseSource("fee.py", SAMPLES["fee.py"])).filter(({ subject }) => subject === "fee");
  const ordered = orderFaults(faults, "a");
  expect(orderFaults(faults.toReversed(), "a")).toEqual(ordered);
  expect(orderFaults(faults, "b")).not.toEqual(ordered);
  expect(new Set(ordered)).toEqual(new Set(faults));
  expect(new Set(ordered.slice(0, 6).map(({ kind }) => kind)).size).toBe(6);
});

test.each(Object.entries(SAMPLES))("a tripwire in %s still parses", async (path, text) => {
  const file = await parseSource(path, text);
  const tripped = await parseSource(path, withTripwire(file, file.root.all("function")[0]));
  expect(tripped.hasErrors).toBe(false);
  expect(tripped.root.all("function")[0].child("body").text).toMatch(/^[^\n]*"reached"/);
});
