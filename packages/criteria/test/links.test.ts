import { Links, readSpec } from "@counterfoil/criteria";
import { parseSource } from "@counterfoil/syntax";
import { expect, it } from "vitest";

const kiro = (name) => ({
  [`.kiro/specs/${name}/requirements.md`]: "### Requirement 1\n#### Acceptance Criteria\n1. a\n2. b\n3. c\n",
});
const KIT = { "specs/001-cart/spec.md": "- **FR-001**: a\n- **FR-002**: b\n- **FR-010**: c\n- **FR-001a**: d\n" };
const SCENARIOS = {
  "cart.feature":
    "Feature: Cart\n  @AC-7\n  Scenario: Empty cart\n  Scenario: Empty cart with a coupon\n  Scenario: 3 for 2\n",
};
const TWO = { ...kiro("cart"), ...kiro("sign-in") };

async function link(files, path, text) {
  const specs = await Promise.all(Object.entries(files).map(([name, content]) => readSpec(name, content)));
  const links = new Links(specs);
  if (links.mayCite(text)) links.add(await parseSource(path, text));
  const linked = specs.flatMap(({ criteria }, at) =>
    criteria.flatMap((each) =>
      links.testsOf(each).map(({ names }) => `${at || ""}${at ? ":" : ""}${each.id} ${names.at(-1)}`),
    ),
  );
  return { links, found: [...linked, ...links.findings.map(({ code }) => code)] };
}

it.each([
  ["a title", KIT, "a.test.js", 'it("FR-001 a", f); it("FR-0010 b", f)', ["FR-001 FR-001 a", "FR-010 FR-0010 b"]],
  ["a group", KIT, "a.test.js", 'describe("FR-002", () => { it("a", f) }); it("b", f)', ["FR-002 a"]],
  ["a function's name", KIT, "test_a.py", "def test_fr_001_adds(): pass", ["FR-001 test_fr_001_adds"]],
  [
    "a mark",
    KIT,
    "test_a.py",
    '@pytest.mark.req("FR-001a")\ndef test_a(): pass\ndef test_b(): pass',
    ["FR-001a test_a"],
  ],
  ["a docstring", KIT, "test_a.py", 'def test_a():\n  """FR-001, FR-002"""', ["FR-001 test_a", "FR-002 test_a"]],
  ["a Go name", KIT, "a_test.go", "package a\nfunc TestFR002Empty(t *testing.T) {}", ["FR-002 TestFR002Empty"]],
  ["a Rust comment", KIT, "src/lib.rs", "/// FR-002\nfn f() {}\n/// FR-001\n#[test]\nfn a() {}", ["FR-001 a"]],
  [
    "a comment above, or inside",
    kiro("cart"),
    "a.test.js",
    '// **Validates: Requirements 1.1-1.2**\nit("a", f);\nit("b", () => {\n// Requirement 1.3\n});\nit("takes 1.1 s", f);',
    ["1.1 a", "1.2 a", "1.3 b"],
  ],
  [
    "a file's header, for the tests that cite nothing",
    KIT,
    "a.test.js",
    '// Covers FR-001 and FR-002\n\nimport "x";\nit("FR-002", f);\nit("b", f);',
    ["FR-001 b", "FR-002 FR-002"],
  ],
  ["no note of what is still to do", KIT, "a.test.js", '// TODO: FR-001\n// FR-002 is not tested\nit("a", f);', []],
  ["no id in a test's data", KIT, "a.test.js", 'it("a", () => parse("FR-001"));', []],
  ["no criterion that does not exist", KIT, "a.test.js", 'it("FR-003", f);', ["citation_unknown"]],
  ["no id that fits two specs", TWO, "a.test.js", '// Requirements 1.1, 1.2\nit("a", f);', ["citation_ambiguous"]],
  [
    "an id beside its feature",
    TWO,
    "a.test.js",
    '// Feature: sign-in, Property 1\n// Requirements 1.1\nit("a", f);',
    ["1:1.1 a"],
  ],
  [
    "an id in a file that names its spec",
    TWO,
    "a.test.js",
    '// Spec: .kiro/specs/cart/requirements.md\nimport "x";\n// Requirements 1.2\nit("a", f);',
    ["1.2 a"],
  ],
  [
    "no id of a spec that is gone",
    kiro("cart"),
    "a.test.js",
    '// Feature: old-cart, Property 1\n// Requirements 1.1\nit("a", f);',
    ["citation_unknown"],
  ],
  [
    "a whole name, and no part of one",
    SCENARIOS,
    "test_a.py",
    "def test_empty_cart_with_a_coupon(): pass\ndef test_empty_cart_twice(): pass",
    ["Empty cart with a coupon test_empty_cart_with_a_coupon"],
  ],
  [
    "no scenario that does not exist",
    SCENARIOS,
    "a.test.js",
    '// Scenario: Full cart\nit("a", f);',
    ["citation_unknown"],
  ],
  ["no talk of scenarios", SCENARIOS, "a.test.js", "// A scenario's steps, as in this scenario: one\nit('a', f);", []],
  ["no name in prose", SCENARIOS, "a.test.js", "// It works for all: empty cart with a coupon, too\nit('a', f);", []],
  ["a name that is announced", SCENARIOS, "a.test.js", "// Covers: Empty cart\nit('a', f);", ["Empty cart a"]],
  ["a scenario's tag", SCENARIOS, "a.test.js", 'it("AC-7", f);', ["Empty cart AC-7"]],
])("links %s", async (_, files, path, text, expected) => {
  expect((await link(files, path, text)).found).toEqual(expected);
});

it("has a file run for the data in its tables only if that names a criterion", async () => {
  const mayCite = async (name) => {
    const source = await parseSource("a.test.js", `it.each(["Scenario: ${name}"])("%s", f);`);
    return (await link(SCENARIOS, "b.test.js", "")).links.mayCiteWhenRun(source);
  };
  expect([await mayCite("Empty cart"), await mayCite("A sample")]).toEqual([true, false]);
});

it("links the names that only a run gives", async () => {
  const idsOf = ({ links }, file, ...names) => links.criteriaOf({ file, names }).map(({ id }) => id);
  const table = await link(
    KIT,
    "test_a.py",
    '@pytest.mark.parametrize("a", ["FR-001", "FR-002"])\ndef test_a(a): pass',
  );
  expect(idsOf(table, "test_a.py", "test_a[FR-002]")).toEqual(["FR-002"]);
  const steps = await link(SCENARIOS, "test_a.py", 'scenarios("cart.feature")');
  expect(idsOf(steps, "test_a.py", "test_empty_cart[1-2]")).toEqual(["Empty cart"]);
  expect(idsOf(steps, "test_a.py", "test_for_2")).toEqual(["3 for 2"]);
  expect(idsOf(steps, "Cart", "Sums - Empty cart with a coupon - #1.2")).toEqual(["Empty cart with a coupon"]);
});
