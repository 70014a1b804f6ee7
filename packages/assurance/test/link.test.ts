import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { listCriteria, proposeLinks, proveCriteria } from "@counterfoil/assurance";
import { describe, expect, it } from "vitest";
import { cliPath, commit, counterfoil, lacks, tempFolder, tempRepo, writeFiles } from "#support";
import { nodeTests, SHOP_SPEC, shopOf, specKit, verdicts } from "./shop.js";

const LINKS = "counterfoil-links.json";
const FILE = "test/shop.test.mjs";
const CODE = "export const total = (a, b) => a + b;\nexport const shipping = (n) => (n >= 50 ? 0 : 5);\n";
const SUMS = 'test("sums two prices", () => assert.equal(shop.total(2, 3), 5));';
const SHIPS = 'test("ships a large order free", () => assert.equal(shop.shipping(50), 0));';
const [SUM, FREE] = ["A total is the sum of its prices.", "Orders of 50 or more ship free."];

const shop = () => shopOf(CODE, `${SUMS}\n${SHIPS}`, { [SHOP_SPEC]: specKit(SUM, FREE) });
const stored = (root) => JSON.parse(readFileSync(join(root, LINKS), "utf8")).links;
const firsts = ({ criteria }) => criteria.map(({ proposed }) => proposed[0]?.test);

async function linked() {
  const root = shop();
  const { criteria, record } = await proposeLinks({ root });
  record(
    "confirmed",
    criteria.map(({ proposed }) => proposed[0]),
  );
  return root;
}

async function standing(root) {
  const { criteria, findings } = await listCriteria({ root });
  return [...criteria.map(({ id, tests }) => `${id} ${tests}`), ...findings.map(({ code }) => code)];
}

it("proves nothing by a proposal, until it is confirmed in the file", async () => {
  const root = shop();
  expect(counterfoil(["spec", "link"], { cwd: root }).stdout).toContain(`  proposed  ${FILE}::sums two prices`);
  expect(existsSync(join(root, LINKS))).toBe(false);
  counterfoil(["spec", "link", "--write"], { cwd: root });
  const prove = () => proveCriteria({ root, out: tempFolder(), requireAll: true });
  expect(await prove()).toMatchObject({
    ok: false,
    criteria: [
      { observation: "not_run", tests: [], proposed: expect.arrayContaining([`${FILE}::sums two prices`]) },
      { tests: [] },
    ],
  });
  writeFiles(root, { [LINKS]: `\ufeff${readFileSync(join(root, LINKS), "utf8").replace("proposed", "confirmed")}` });
  expect(verdicts(await prove())).toEqual({ "FR-001": "CONFIRMED", "FR-002": "not_run" });
});

it.skipIf(lacks("script", "--version"))("asks on a terminal, and proposes no rejected test again", async () => {
  const cwd = shop();
  const options = { cwd, input: "7\n1\nn\n", encoding: "utf8" };
  const { stdout } = spawnSync("script", ["-qec", `node '${cliPath}' spec link`, "/dev/null"], options);
  expect(stdout).toContain('"7" is no choice');
  expect(stored(cwd)).toMatchObject([
    { status: "confirmed", criterion: "FR-001", test: `${FILE}::sums two prices` },
    { status: "rejected", criterion: "FR-002", test: `${FILE}::ships a large order free` },
    { status: "rejected", criterion: "FR-002", test: `${FILE}::sums two prices` },
  ]);
  expect(await proposeLinks({ root: cwd })).toMatchObject({ linked: 1, criteria: [{ id: "FR-002", proposed: [] }] });
});

describe("a confirmed link", () => {
  it("follows a test that is renamed and moved, and a criterion that is renumbered", async () => {
    const root = await linked();
    writeFiles(root, {
      [FILE]: nodeTests(SHIPS),
      "test/sums.test.mjs": nodeTests(SUMS.replace("sums two prices", "adds")),
      [SHOP_SPEC]: specKit(FREE, SUM),
    });
    const expected = [`FR-001 ${FILE}::ships a large order free`, "FR-002 test/sums.test.mjs::adds"];
    expect(await standing(root)).toEqual(expected);
    (await proposeLinks({ root })).record("confirmed", []);
    expect(stored(root).map(({ criterion, test }) => `${criterion} ${test}`)).toEqual(expected);
  });

  it("stops counting if its test is gone or its criterion reworded, and stays until it is replaced", async () => {
    const root = await linked();
    const elsewhere = "Nothing alike.";
    writeFiles(root, { [FILE]: nodeTests(SUMS), [SHOP_SPEC]: specKit(elsewhere, FREE) });
    expect(await standing(root)).toEqual(["FR-001 ", "FR-002 ", "link_broken", "link_broken"]);
    const { criteria, record } = await proposeLinks({ root });
    record("proposed", criteria[0].proposed);
    expect(await standing(root)).toEqual(["FR-001 ", "FR-002 ", "link_broken", "link_broken"]);
    record("confirmed", criteria[0].proposed);
    expect(await standing(root)).toEqual([`FR-001 ${FILE}::sums two prices`, "FR-002 ", "link_broken"]);
  });

  it("does not pass to a test with the same code", async () => {
    const twin = SUMS.replace("sums two prices", "twin");
    const root = shopOf(CODE, `${SUMS}\n${twin}`, { [SHOP_SPEC]: specKit(SUM) });
    const { criteria, record } = await proposeLinks({ root });
    record("confirmed", [criteria[0].proposed[0]]);
    writeFiles(root, { [FILE]: nodeTests(twin) });
    expect(await standing(root)).toEqual(["FR-001 ", "link_broken"]);
  });

  it("is not lost when the file is damaged", async () => {
    const root = shop();
    const { criteria, record } = await proposeLinks({ root });
    writeFiles(root, { [LINKS]: "<<<<<<< ours" });
    expect(() => record("confirmed", criteria[0].proposed)).toThrow(/counterfoil-links.json:1:1/);
    expect(readFileSync(join(root, LINKS), "utf8")).toBe("<<<<<<< ours");
    await expect(listCriteria({ root })).rejects.toMatchObject({ code: "invalid_links" });
  });
});

describe("proposes a test", () => {
  const rival = 'test("a", () => assert.ok(shop.other()));';
  it.each([
    ["by its comments", '// Refunds\ntest("b", () => assert.ok(shop.f()));', ""],
    ["by its strings", 'test("b", () => assert.ok(shop.f("refunded")));', ""],
    ["by the code that it reaches", 'test("b", () => assert.ok(shop.f()));', "export const f = () => payRefund();"],
  ])("%s", async (_, test, code) => {
    const root = shopOf(`${code}\nconst payRefund = () => 1;`, `${rival}\n${test}`, {
      [SHOP_SPEC]: specKit("Refunding"),
    });
    expect(firsts(await proposeLinks({ root }))).toEqual([`${FILE}::b`]);
  });

  it("by the commit that changed both", async () => {
    const root = tempRepo({ "test/a.test.mjs": nodeTests(SUMS) });
    writeFiles(root, { "test/b.test.mjs": nodeTests(SUMS), [SHOP_SPEC]: specKit(SUM) });
    commit(root);
    writeFiles(root, { "test/c.test.mjs": nodeTests(SUMS) });
    expect(firsts(await proposeLinks({ root }))).toEqual(["test/b.test.mjs::sums two prices"]);
  });
});

describe("with pending changes", () => {
  const requirement = (name, ...scenarios) =>
    `### Requirement: ${name}\n${scenarios.map((each) => `#### ${each}\n- When ${each}\n- Then so\n`).join("")}`;
  const CHANGE = "openspec/changes/more/specs/cart/spec.md";
  const project = () =>
    tempFolder({
      "openspec/specs/cart/spec.md": requirement("Sum", "Two prices") + requirement("Coupon", "Old coupon"),
      [CHANGE]: `## MODIFIED Requirements\n${requirement("Sum", "Two prices", "Three prices")}## REMOVED Requirements\n${requirement("Coupon")}`,
      [FILE]: nodeTests(`// Scenario: Two prices\n${SUMS}\ntest("sums three prices", () => {});`),
    });

  it("counts each scenario once, and requires tests only of what has shipped or is named", async () => {
    const root = project();
    expect(await listCriteria({ root, requireAll: true })).toMatchObject({
      ok: true,
      detail: expect.stringMatching(/^of 1 criteria: 1 linked.*of 1 in pending changes: 0 linked.*1 that a pending/),
      criteria: [{ id: "Three prices", pending: true }, { id: "Two prices" }],
    });
    expect(await listCriteria({ root, requireAll: true, files: [CHANGE] })).toMatchObject({ ok: false });
  });

  it("keeps a link when its change ships", async () => {
    const root = project();
    const { criteria, record } = await proposeLinks({ root });
    record("confirmed", [criteria[0].proposed[0]]);
    renameSync(join(root, CHANGE), join(root, "openspec/specs/cart/spec.md"));
    expect(await standing(root)).toEqual([
      `Two prices ${FILE}::sums two prices`,
      `Three prices ${FILE}::sums three prices`,
    ]);
  });
});

it("fails --require-all for what looks like a criterion and is not read", async () => {
  const spec = `${specKit(SUM)}\nFR-002: ${FREE}\n`;
  const root = shopOf(CODE, `// FR-001\n${SUMS}`, { [SHOP_SPEC]: spec });
  const findings = [{ code: "criterion_not_read", path: SHOP_SPEC, line: 7 }];
  expect(await listCriteria({ root })).toMatchObject({ ok: true, findings });
  expect(await listCriteria({ root, requireAll: true })).toMatchObject({ ok: false, findings });
});

it("prints a summary of many criteria, and all of them on request", () => {
  const cwd = shopOf(CODE, SUMS, { [SHOP_SPEC]: specKit(...Array(300).fill(SUM)) });
  const lines = (...flags) => counterfoil(["spec", "prove", "--dry-run", ...flags], { cwd }).stdout.split("\n").length;
  expect(lines()).toBeLessThan(6);
  expect(lines("--all")).toBeGreaterThan(300);
});
