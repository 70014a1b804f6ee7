import { readFileSync } from "node:fs";
import { proveCriteria } from "@counterfoil/assurance";
import { expect, it } from "vitest";
import { lastingFile, lastingFolder, tempFolder, tempRepo, writeFiles } from "#support";
import { nodeTests, SHOP_SPEC, shopOf, specKit, verdicts } from "./shop.js";

const prove = (root, options = {}) =>
  proveCriteria({ root, out: tempFolder(), allowWrite: [lastingFolder()], command: ["node", "--test"], ...options });

it("judges again only the criteria whose tests or code have changed", async () => {
  const log = lastingFile();
  const logged = (mark, check) =>
    `import fs from "node:fs";\ntest("FR-00${mark}", () => { fs.appendFileSync(${JSON.stringify(log)}, "${mark}"); ${check} });`;
  const root = shopOf("export const total = (a, b) => a + b;", logged(1, "assert.equal(shop.total(2, 3), 5);"), {
    [SHOP_SPEC]: specKit("a", "b"),
    "tax.mjs": "export const tax = (n) => n * 2;",
    "test/tax.test.mjs": nodeTests(logged(2, "assert.equal(shop.tax(2), 4);"), "../tax.mjs"),
  });
  async function again(edits, options) {
    writeFiles(root, edits);
    const before = readFileSync(log, "utf8").length;
    const found = Object.values(verdicts(await prove(root, options)));
    const runs = readFileSync(log, "utf8").slice(before);
    return found.map((verdict, at) => `${verdict} ${runs.split(`${at + 1}`).length === 2 ? "kept" : "anew"}`);
  }
  await prove(root);
  const doubled = "export const tax = (n) => n + n;";
  expect(await again({ "tax.mjs": doubled })).toEqual(["CONFIRMED kept", "CONFIRMED anew"]);
  const hollow = nodeTests(logged(2, "shop.tax(2);"), "../tax.mjs");
  expect(await again({ "test/tax.test.mjs": hollow })).toEqual(["CONFIRMED kept", "INCONCLUSIVE oracle_survived anew"]);
  expect(await again({ "shop.mjs": "export const total = () => 6;" })).toEqual([
    "REFUTED oracle_failed anew",
    expect.stringMatching(/^INCONCLUSIVE oracle_survived/),
  ]);
});

it("accuses no test when the time runs out, and keeps what it had judged", async () => {
  const root = shopOf(
    "export const total = (a, b) => a + b;",
    'test("FR-001", () => assert.equal(shop.total(2, 3), 5));',
  );
  expect(await prove(root, { mutate: 0.001 })).toMatchObject({
    ok: false,
    criteria: [{ observation: "INCONCLUSIVE", cause: "out_of_time" }],
    findings: [{ code: "out_of_time" }],
  });
  await prove(root);
  expect(verdicts(await prove(root, { mutate: 0.001 }))).toEqual({ "FR-001": "CONFIRMED" });
  expect(verdicts(await prove(root, { mutate: 0.001, fresh: true }))).toEqual({ "FR-001": "INCONCLUSIVE out_of_time" });
});

it("quotes no file that git would not commit in the receipt", async () => {
  const root = tempRepo({
    ".gitignore": "specs\n",
    "test/shop.test.mjs": nodeTests(
      `import fs from "node:fs";
      test("FR-001", () => assert.equal(shop.login().length, 13));
      test("FR-002", () => { console.log(fs.readFileSync("mine.mjs", "utf8")); shop.pin(); });`,
      "../mine.mjs",
    ),
  });
  writeFiles(root, {
    ".git/info/exclude": "mine*\n",
    "mine.mjs":
      'const hunter = 7;\nexport const login = () => "hunter2hunter2".slice(1);\nexport const pin = () => hunter + 1;\n',
    [SHOP_SPEC]: specKit("Bluebird launches.", "Bluebird lands."),
  });
  const proof = await prove(root);
  expect(verdicts(proof)).toEqual({ "FR-001": "CONFIRMED", "FR-002": "INCONCLUSIVE oracle_survived" });
  expect(JSON.stringify(proof)).toMatch(/Bluebird.*hunter/);
  expect(readFileSync(proof.receipt, "utf8")).not.toMatch(/Bluebird|hunter/);
});

it("judges more test files than it takes at once", async () => {
  const numbers = Array.from({ length: 11 }, (_, at) => at + 1);
  const files = numbers.map((n) => [
    `test/${n}.test.mjs`,
    nodeTests(`test("FR-${n}", () => assert.equal(shop.plus${n}(0), ${n}));`),
  ]);
  const code = numbers.map((n) => `export const plus${n} = (a) => a + ${n};`).join("\n");
  const root = shopOf(code, "", { [SHOP_SPEC]: specKit(...numbers), ...Object.fromEntries(files) });
  expect((await prove(root)).criteria.map(({ mutant }) => mutant?.line)).toEqual(numbers);
});
