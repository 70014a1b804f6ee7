import { expect, it } from "vitest";
import { checkEdits } from "./support.js";

const TESTS = {
  total: '// Validates: AC-1\ntest("adds", () => assert.equal(shop.total(2, 3), 5));',
  tax: 'test("taxes", () => assert.equal(shop.tax(3), 6));',
  fee: 'test("AC-3 fee", () => assert.equal(shop.fee(3), 4));',
  moreFee: 'test("AC-3 no fee", () => assert.equal(shop.fee(0), 1));',
  gift: 'test("AC-4 gift", () => assert.equal(shop.gift(3), 2));',
};
const HEAD = 'import assert from "node:assert";\nimport test from "node:test";\nimport * as shop from "./shop.mjs";\n';
const file = (tests) => HEAD + Object.values(tests).join("\n");
const SPEC = "## Acceptance criteria\n- AC-1: Prices add up.\n- AC-2: Tax doubles.\n- AC-3: A fee is one.\n";
const link = { status: "confirmed", spec: "shop.md", criterion: "AC-2", test: "shop.test.mjs::taxes" };

it("names each criterion that still stands and whose test was weakened, removed or skipped", async () => {
  const base = {
    "shop.md": `${SPEC}- AC-4: A gift takes one off.\n`,
    "counterfoil-links.json": JSON.stringify({ schema_version: "counterfoil.links.v1", links: [link] }),
    "shop.mjs": "export const total = (a, b) => a + b, tax = (n) => n * 2, fee = (n) => n + 1, gift = (n) => n - 1;",
    "shop.test.mjs": file(TESTS),
  };
  const edits = {
    "shop.md": SPEC,
    "counterfoil-links.json": null,
    "shop.test.mjs": file({
      total: TESTS.total.replace("equal(shop.total(2, 3), 5)", "ok(shop.total(2, 3))"),
      fee: TESTS.fee.replace("test(", "test.skip("),
      moreFee: TESTS.moreFee,
    }),
  };
  const { findings } = await checkEdits(base, edits, { command: ["node", "--test"] });
  const lost = findings.filter(({ code }) => code === "criterion_lost_proof");
  expect(lost.map(({ path, line, message }) => `${path}:${line} ${message}`)).toEqual([
    'shop.md:2 AC-1 ("Prices add up.") has lost its proof: shop.test.mjs::adds was weakened',
    'shop.md:3 AC-2 ("Tax doubles.") has lost its proof: shop.test.mjs::taxes was removed',
    'shop.md:4 AC-3 ("A fee is one.") has lost part of its proof: shop.test.mjs::AC-3 fee is now skipped; shop.test.mjs::AC-3 no fee is still linked to it',
  ]);
});
