// In every runner: an assertion confirms, a crash does not, and a failure refutes only its own criterion.
import { join } from "node:path";
import { proveCriteria } from "@counterfoil/assurance";
import { expect, it } from "vitest";
import { lacks, tempFolder } from "#support";
import { installRunners, PYTHON } from "../../runners/test/support.js";
import { SHOP_SPEC, specKit } from "./shop.js";

const SCRIPT = `const assert = require("node:assert");
const first = () => 0;
const isOpen = () => true;
exports.total = (a, b) => a + b;
exports.touch = (list) => { const { length } = list[first()]; };
exports.guard = () => { const none = assert(isOpen()); };`;

const script = (header, equal, end = "") => ({
  "package.json": "{}",
  "shop.js": SCRIPT,
  "test/shop.test.js": `${header}
    test("FR-001 adds", (${end && "t"}) => { ${equal("shop.total(2, 3)", 5)}; ${end} });
    test("FR-002 crashes", (${end && "t"}) => { shop.touch(["a"]); ${equal(1, 1)}; ${end} });
    test("FR-003 trips a guard", (${end && "t"}) => { shop.guard(1); ${equal(1, 1)}; ${end} });
    test("FR-004 is wrong", (${end && "t"}) => { ${equal("shop.total(2, 3)", 6)}; ${end} });`,
});
const SHOP = 'const shop = require("../shop.js");';
const toBe = (actual, wanted) => `expect(${actual}).toBe(${wanted})`;
const equal = (owner) => (actual, wanted) => `${owner}.equal(${actual}, ${wanted})`;

const python = {
  "shop.py": `def first():
    return 0
def is_open():
    return True
def total(a, b):
    return a + b
def touch(items):
    item = items[first()]
def guard(n):
    assert is_open()
`,
  "test_shop.py": `import unittest, shop
class Shop(unittest.TestCase):
    def test_fr_001(self):
        self.assertEqual(shop.total(2, 3), 5)
    def test_touch(self):
        """FR-002"""
        shop.touch([1])
    def test_fr_003(self):
        shop.guard(1)
    def test_fr_004(self):
        assert shop.total(2, 3) == 6
`,
};

const go = {
  "go.mod": "module shop\n\ngo 1.19\n",
  "shop.go": `package shop
func first() int { return 0 }
func Total(a, b int) int { return a + b }
func Touch(list []int) { _ = list[first()] }
func one() *int { return new(int) }
func Guard() { _ = *one() }`,
  "shop_test.go": `package shop
import "testing"
func TestFR002(t *testing.T) { Touch([]int{1}) }
func TestFR001(t *testing.T) { if Total(2, 3) != 5 { t.Error("wrong") } }
func TestFR003(t *testing.T) { Guard() }
func TestFR004(t *testing.T) { if Total(2, 3) != 6 { t.Error("wrong") } }`,
};

const rust = {
  "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": `fn first() -> usize { 0 }
pub fn total(a: i32, b: i32) -> i32 { a + b }
pub fn touch(list: &[i32]) { let _ = list[first()]; }
pub fn guard() { let _none = assert!(is_open()); }
fn is_open() -> bool { true }
#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn fr_001() { assert!(total(2, 3) == 5, "wrong"); }
    /// Verifies FR-002.
    #[test]
    fn touches() { touch(&[1]); }
    #[test]
    fn fr_003() { guard(); }
    #[test]
    fn fr_004() { assert_eq!(total(2, 3), 6); }
}`,
};

const bin = (name, ...args) => [`node_modules/.bin/${name}`, ...args];
const RUNNERS = [
  ["vitest", bin("vitest", "run", "--globals"), script('import shop from "../shop.js";', toBe)],
  ["jest", bin("jest"), script(SHOP, toBe)],
  ["mocha", bin("mocha"), script(`${SHOP} const test = it, assert = require("assert");`, equal("assert"))],
  ["tape", bin("tape", "test/*.js"), script(`${SHOP} const test = require("tape");`, equal("t"), "t.end();")],
  ["pytest", [PYTHON, "-m", "pytest"], python, [PYTHON, "-m", "pytest", "--version"]],
  ["unittest", [PYTHON, "-m", "unittest"], python, [PYTHON, "--version"]],
  ["go", undefined, go, ["go", "version"]],
  ["cargo", undefined, rust, ["cargo", "--version"]],
];

for (const [name, command, files, needs] of RUNNERS) {
  it.skipIf(needs && lacks(...needs))(name, async () => {
    const root = tempFolder({ [SHOP_SPEC]: specKit(..."abcd"), ...files });
    if (!needs) installRunners(root);
    const { criteria, findings } = await proveCriteria({ root, command, mutants: 1, out: join(root, "receipts") });
    const crashed = { message: expect.stringContaining("1 only crashed the code") };
    expect(findings).toMatchObject([crashed, crashed, { code: "oracle_failed" }]);
    expect(criteria.map(({ observation }) => observation)).toEqual([
      "CONFIRMED",
      "INCONCLUSIVE",
      "INCONCLUSIVE",
      "REFUTED",
    ]);
  });
}
