import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getUnprovenCriteria, listCriteria, proveCriteria, readObservations } from "@counterfoil/assurance";
import { verifyReceipts } from "@counterfoil/receipts";
import { buildReport, renderReport } from "@counterfoil/report";
import { describe, expect, it } from "vitest";
import { cliPath, lastingFile, lastingFolder, tempFolder } from "#support";
import { nodeTests, SHOP_SPEC, shopOf, specKit, verdicts } from "./shop.js";

const prove = (root, options = {}) =>
  proveCriteria({ root, out: join(root, "receipts"), allowWrite: [lastingFolder()], ...options });
const TOTAL = "export const total = (a, b) => a + b;\n";
const ADDS = 'test("FR-001 adds", () => assert.equal(shop.total(2, 3), 5));';

it("gives each criterion its own verdict, in a receipt that verifies", async () => {
  const root = shopOf(
    `${TOTAL}export const tax = (n) => n * 2;
    export const fee = (n) => n;
    export const label = (n) => "#" + n;
    const lookUp = (id) => (id > 0 ? { tags: [id] } : undefined);
    export function touch(id) { lookUp(id).tags.at(0); }`,
    `${ADDS}
    test("FR-002 taxes", () => assert.equal(shop.tax(2), 5));
    test("FR-003 has a fee", () => assert.equal(typeof shop.fee(1), "number"));
    test.skip("FR-004 later", () => assert.equal(shop.label(1), "#1"));
    // Validates: FR-006
    test("labels", () => assert.equal(shop.label(1), "#1"));
    test("FR-007 touches", () => assert.doesNotThrow(() => shop.touch(1)));
    test("FR-008 is true", () => assert.ok(true));
    test("FR-099 cites nothing that exists", () => assert.fail());`,
    { [SHOP_SPEC]: specKit(..."abcdefgh") },
  );
  const proof = await prove(root);
  expect(verdicts(proof)).toEqual({
    "FR-001": "CONFIRMED",
    "FR-002": "REFUTED oracle_failed",
    "FR-003": "INCONCLUSIVE oracle_survived",
    "FR-004": "INCONCLUSIVE oracle_ran_no_test",
    "FR-005": "not_run",
    "FR-006": "CONFIRMED",
    "FR-007": "INCONCLUSIVE oracle_survived",
    "FR-008": "INCONCLUSIVE no_mutants",
  });
  expect(proof.ok).toBe(false);
  expect(proof.criteria[0]).toMatchObject({
    ...{ spec: SHOP_SPEC, text: "a", line: 5, tests: ["test/shop.test.mjs::FR-001 adds"] },
    mutant: { path: "shop.mjs", line: 1, test: "test/shop.test.mjs::FR-001 adds" },
  });
  expect(proof.findings.at(-1)).toMatchObject({ code: "citation_unknown", path: "test/shop.test.mjs" });
  expect(await verifyReceipts([join(root, "receipts")], { against: root })).toMatchObject({ status: "pass" });

  const report = await buildReport([join(root, "receipts")]);
  for (const format of ["html", "markdown"]) {
    expect(renderReport(report, format)).toMatch(
      /FR-006: f.*CONFIRMED.*shop.test.mjs::labels.*When the result.*shop.mjs:4/,
    );
    expect(renderReport(report, format)).toMatch(/FR-005: e.*not_run.*no test is linked to it/);
  }
  const unproven = async () => getUnprovenCriteria(await readObservations(join(root, "receipts"), { root }), { root });
  expect((await unproven()).criteria.map(({ id }) => id.at(-1)).join("")).toBe("234578");

  // The proof can be repeated by hand.
  const { start, end, replacement } = proof.criteria[5].mutant;
  const code = readFileSync(join(root, "shop.mjs"), "utf8");
  writeFileSync(join(root, "shop.mjs"), code.slice(0, start) + replacement + code.slice(end));
  const alone = spawnSync("node", ["--test-name-pattern=labels", "test/shop.test.mjs"], { cwd: root });
  expect(alone.status).toBe(1);
  expect((await unproven()).criteria[0]).toMatchObject({ id: "FR-001", observation: "CONFIRMED", freshness: "stale" });
});

describe("confirms nothing", () => {
  it.each([
    [
      "by an assert in the product",
      'import assert from "node:assert";\nconst one = () => 1;\nexport function total() { assert(one() === 1); }',
      'test("FR-001", () => shop.total());',
    ],
    [
      "by a crash that the test turns into a failure",
      "const first = () => 0;\nexport function total() { const { length } = ['a'][first()]; }",
      'test("FR-001", () => {\ntry { shop.total(); }\ncatch { assert.fail("it broke"); }\n});',
    ],
    ...["test-utils.mjs", "helpers.mjs"].map((name) => [
      `by a mutant in ${name}`,
      "export const total = Math.max;",
      `import { five } from "../${name}";\ntest("FR-001", () => assert.equal(five(), 5));`,
      { [name]: "export const five = () => 5;" },
    ]),
    [
      "by what another test catches",
      TOTAL,
      'test("FR-001", () => shop.total(2, 3));\ntest("sums", () => assert.equal(shop.total(2, 3), 5));',
    ],
  ])("%s", async (_, code, tests, files = {}) => {
    expect((await prove(shopOf(code, tests, files))).criteria).toMatchObject([{ observation: "INCONCLUSIVE" }]);
  });

  const counting = (check) => {
    const counter = JSON.stringify(lastingFile());
    return `import fs from "node:fs";
      test("FR-001", () => {
        shop.total(2, 3);
        fs.appendFileSync(${counter}, "x");
        const run = fs.readFileSync(${counter}).length;
        assert.ok(${check});
      });`;
  };

  it.each([
    ["only its first run", "run > 1", "oracle_unsteady"],
    ["every run but its first", "run === 1", "oracle_unsteady"],
    ["one later run", "run !== 3", "oracle_survived"],
  ])("by a test that fails %s", async (_, check, cause) => {
    expect(verdicts(await prove(shopOf(TOTAL, counting(check))))).toEqual({ "FR-001": `INCONCLUSIVE ${cause}` });
  });
});

it("shows no test a mutant that it did not catch, where it runs code that it does not name", async () => {
  const root = shopOf(
    `${TOTAL}export const idle = () => 1;\nexport const call = (name) => globalThis[name](2, 3);\nglobalThis["sum"] = total;`,
    `${ADDS}\ntest("FR-002", () => { shop.idle(); assert.equal(shop["to" + "tal"](2, 3), 5); });`,
    { [SHOP_SPEC]: specKit("a", "b") },
  );
  const [first, second] = (await prove(root)).criteria;
  expect([first.mutant.line, second.mutant?.line ?? 1]).toEqual([1, 1]);
});

it("blames no test for a mutant in code that it never runs", async () => {
  const root = shopOf(TOTAL, 'const total = (a, b) => a + b;\ntest("FR-001", () => assert.equal(total(2, 3), 5));');
  expect(verdicts(await prove(root))).toEqual({ "FR-001": "INCONCLUSIVE no_mutants" });
});

it("plants nothing in the constants of a compiled language that a test never runs", async () => {
  const root = shopOf(TOTAL, 'test("FR-001", () => assert.match("http://shop.test", /^http/));', {
    "server/limits.go": "package main\n\nconst Limit = 5\n\nfunc main() { serve(Limit) }\n",
    "engine/src/main.rs": "const LIMIT: u8 = 5;\nfn main() { serve(LIMIT); }\n",
  });
  expect(verdicts(await prove(root))).toEqual({ "FR-001": "INCONCLUSIVE no_mutants" });
});

it("finds the code that a test runs by a name that it builds", async () => {
  const root = shopOf(TOTAL, 'test("FR-001", () => assert.equal(shop["to" + "tal"](2, 3), 5));');
  expect(verdicts(await prove(root))).toEqual({ "FR-001": "CONFIRMED" });
});

it("proves a script that its test only starts", async () => {
  const tests = `import { execFileSync } from "node:child_process";
    test("FR-001", () => assert.equal(execFileSync("node", ["bin/sum.mjs", "2"]).toString(), "5"));`;
  const root = shopOf(TOTAL, tests, {
    "bin/sum.mjs":
      'import { total } from "../shop.mjs";\nprocess.stdout.write(String(total(Number(process.argv[2]), 3)));',
  });
  expect(verdicts(await prove(root))).toEqual({ "FR-001": "CONFIRMED" });
});

it("proves a test that needs an earlier one, beside a file that does not load", async () => {
  const root = shopOf(
    TOTAL,
    'let price;\ntest("first", () => { price = 2; });\ntest("FR-001", () => assert.equal(shop.total(price, 3), 5));',
  );
  expect(verdicts(await prove(root))).toEqual({ "FR-001": "CONFIRMED" });
  const broken = shopOf(TOTAL, ADDS, {
    [SHOP_SPEC]: specKit("a", "b"),
    "test/broken.test.mjs": nodeTests('test("FR-002", () => {});', "not-installed"),
  });
  expect(verdicts(await prove(broken))).toEqual({ "FR-001": "CONFIRMED", "FR-002": "INCONCLUSIVE oracle_ran_no_test" });
});

it("runs the setup once, and confirms sixty criteria in one run", async () => {
  const each = (line) => Array.from({ length: 60 }, (_, at) => line(at + 1)).join("\n");
  const log = lastingFile();
  const root = shopOf(
    each((n) => `export const plus${n} = (a) => a + ${n};`),
    each((n) => `test("FR-${n}: adds", () => assert.equal(shop.plus${n}(0), ${n}));`),
    { [SHOP_SPEC]: specKit(...Array(60).fill("It adds.")) },
  );
  const { criteria } = await prove(root, { setup: `printf x >> ${log}` });
  expect(criteria.map(({ mutant }) => [mutant.line, mutant.planted_with])).toEqual(
    criteria.map((_, at) => [at + 1, 59]),
  );
  expect(readFileSync(log, "utf8")).toBe("x");
});

it("lends no spec the tests of another, even when it alone is named", async () => {
  const root = shopOf(TOTAL, ADDS, { "specs/002-refund/spec.md": specKit("Money comes back.") });
  const proof = await prove(root, { files: ["specs/002-refund/spec.md"] });
  expect(proof).toMatchObject({
    criteria: [{ observation: "not_run", tests: [] }],
    findings: [{ code: "citation_ambiguous" }],
    receipt: null,
  });
});

it("finds specs that git ignores, and names one that it cannot read", async () => {
  const root = shopOf(TOTAL, ADDS, { ".gitignore": "specs\n", "features/bad.feature": "Nonsense: here\n" });
  const findings = [{ code: "spec_unreadable", path: "features/bad.feature" }];
  expect(await listCriteria({ root })).toMatchObject({ ok: true, criteria: [{ id: "FR-001" }], findings });
  expect(await listCriteria({ root, requireAll: true })).toMatchObject({ ok: false, findings });
  await expect(listCriteria({ root, files: ["features/bad.feature"] })).rejects.toThrow(/bad.feature: line 1/);
  await expect(listCriteria({ root, files: ["shop.mjs"] })).rejects.toMatchObject({ code: "no_criteria" });
  await expect(listCriteria({ root: tempFolder({ "a.md": "" }) })).rejects.toMatchObject({ code: "no_specs_found" });
});

it("works from the command line with nothing set up", () => {
  const root = shopOf(TOTAL, ADDS, { "NOTES.md": "## Acceptance criteria\n\n- [x] Refunds are paid\n" });
  rmSync(join(root, "counterfoil.json"));
  const cli = (...args) => {
    const { status, stdout } = spawnSync(process.execPath, [cliPath, "spec", "prove", "--json", ...args], {
      cwd: root,
    });
    return { status, ...JSON.parse(stdout) };
  };
  const ticked = { spec: "NOTES.md", observation: "not_run", ticked: true };
  expect(cli("--dry-run", "--", "false")).toMatchObject({ status: 0, criteria: [ticked, { observation: "not_run" }] });
  expect(existsSync(join(root, "receipts"))).toBe(false);
  expect(cli()).toMatchObject({ status: 0, ok: true, criteria: [ticked, { observation: "CONFIRMED" }] });
  expect(cli("--require-all", "NOTES.md")).toMatchObject({ status: 1, findings: [{ code: "criterion_untested" }] });
});
