import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPublicKey, validateDocument, verifyReceipts, writeKeyPair } from "@counterfoil/receipts";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { commit, git, tempFolder, tempRepo, writeFiles } from "#support";
import {
  BROKEN,
  PRICES,
  RELABELLED,
  REMOVED,
  shop,
  TESTS,
  WEAKENED,
  withoutLegacy,
} from "../../../test/support/shop.js";
import { changedUnits } from "../src/experiments/new-logic.js";
import { snapshotsOf } from "../src/experiments/suspects.js";
import { acceptFindings, revokeFindings } from "../src/index.js";
import { parseSides } from "../src/reading/change.js";
import { gistOf } from "../src/review/test-edits.js";
import { check, checkEdits } from "./support.js";

const causes = ({ extensions, findings }) =>
  (extensions.causes ?? []).map(({ findings: [first], summary }) => `${findings[first].severity}: ${summary}`);

describe("causes", () => {
  it("makes one item of one edit in many tests, and keeps each test's assertions", async () => {
    const receipt = await checkEdits(shop(), RELABELLED);
    expect(causes(receipt)).toEqual([
      expect.stringMatching(/^warning: 2 tests .* became `equal\(prices.label\("a"\), "<b>a/),
    ]);
    expect(receipt.extensions.edited_tests).toMatchObject([
      { outcome: "expects_something_else", line: 14, after: ['equal(prices.label("a"), "<b>a</b>");'] },
      { before: ['equal( prices.label("z"), "<b hidden=false>z</b>", );'] },
    ]);
  });

  it("keeps another edit in the same file apart, and lists a new test", async () => {
    const tests = `${RELABELLED["test/prices.test.js"].replace("(5), 4", "(5), 3")}test("new", () => equal(prices.net(2), 0));\n`;
    const receipt = await checkEdits(shop(), shop(RELABELLED["prices.js"].replace("- 1", "- 2"), tests));
    expect(receipt.extensions.causes.map(({ findings }) => findings.length)).toEqual([2, 1]);
    expect(receipt.extensions.added_tests).toEqual([{ test: "test/prices.test.js::new", outcome: "needs_change" }]);
  });

  it("quotes the data that changed, and not a helper that was renamed", async () => {
    const tests = `const test = require("node:test"), { equal } = require("node:assert"), fs = require("node:fs");
      function same(a, b) { equal(a, b); }
      test("page", () => { same(require("../lib.js")(), fs.readFileSync(__dirname + "/page.txt", "utf8")); });`;
    const files = (page, helper) => ({
      "lib.js": `module.exports = () => "${page}";`,
      "test/page.txt": page,
      "test/a.js": tests.replaceAll("same", helper),
    });
    const receipt = await checkEdits(files("old", "same"), files("new", "alike"), { command: ["node", "--test"] });
    expect(causes(receipt)).toEqual([expect.stringContaining("In test/page.txt, `old` became `new`")]);
  });

  it("keeps a secret out of the lines that it shows", async () => {
    const key = `ghp_${"a1B2".repeat(9)}`;
    const edit = (text) => text.replaceAll("hidden=false", key);
    expect(JSON.stringify(await checkEdits(shop(), shop(edit(PRICES), edit(TESTS))))).not.toContain(key.slice(0, 12));
  });

  it("gives a snapshot to its own test, and not to one whose name is shorter", () => {
    const before = ["a > open 1", "a > open > hint 1", "a > open wide 1", "a open: hint 2"].map(
      (title) => `exports[\`${title}\`] = \`x\`;\n`,
    );
    const [own] = snapshotsOf({ path: "a.snap", before: before.join("") }, [{ names: ["a", "open"] }]);
    expect(own.map(({ line }) => line)).toEqual([1, 2, 4]);
  });

  it("takes an edit for the same whatever stands around it", () => {
    const around = fc.stringMatching(/^[a-z(), ]{0,30}$/);
    const edit = ([left, right], to) => gistOf({ before: [`${left} 1 ${right}`], after: [`${left} ${to} ${right}`] });
    fc.assert(
      fc.property(fc.tuple(around, around), fc.tuple(around, around), (one, other) => {
        expect(edit(one, 2)).toBe(edit(other, 2));
        expect(edit(one, 2)).not.toBe(edit(other, 3));
      }),
    );
  });
});

describe("a test that is removed", () => {
  const without = withoutLegacy(TESTS);
  const oneLess = TESTS.replace(/test\("legacy doubles"[\s\S]*?\n\}\);\n/, "");
  const noBranch = PRICES.replace(/.*price > 9.*\n/, "");

  it.each([
    ["with its function", REMOVED, /^warning: 2 tests were removed together with code in prices.js/],
    ["with the branch that only it ran", shop(noBranch, oneLess), /^warning: .*doubles was removed together/],
    ["while its code is rewritten", shop(PRICES.replace("* 2", "* 3"), oneLess), /^error: /],
    ["while its code moves", { ...REMOVED, "old.js": PRICES }, /^error: /],
    ["while other code is deleted", { ...shop(PRICES, without), "unused.js": null }, /^error: /],
  ])("%s", async (_, edits, expected) => {
    const receipt = await checkEdits({ ...shop(), "unused.js": "exports.f = (a) => a + 1;\n" }, edits);
    expect(causes(receipt)).toEqual([expect.stringMatching(expected)]);
    expect(receipt.status).toBe(expected.source.startsWith("^warning") ? "pass" : "fail");
  });

  it("fails if a part of the code that only it ran stays", async () => {
    const only = TESTS.replace(/test\("legacy keeps"[\s\S]*?\n\}\);\n/, "");
    expect(causes(await checkEdits(shop(PRICES, only), shop(noBranch, without)))).toEqual([
      expect.stringMatching(/^error: /),
    ]);
  });

  it("is one item with a file of old tests that no longer loads", async () => {
    const files = (names) => ({
      "lib.mjs": names.map((name) => `export const ${name} = (n) => n + 1;\n`).join(""),
      "lib.test.mjs": `import test from "node:test"; import { equal } from "node:assert"; import { ${names} } from "./lib.mjs";
        ${names.map((name) => `test("${name}", () => equal(${name}(1), 2));`).join("\n")}`,
    });
    const receipt = await checkEdits(files(["kept", "gone"]), files(["kept"]), { command: ["node", "--test"] });
    expect([receipt.status, causes(receipt)]).toEqual(["pass", [expect.stringContaining("gone was removed together")]]);
  });
});

describe("moved code", () => {
  const JS =
    "export function wait(n, most) {\n  if (n > most) return most;\n  var ms = 100 * n;\n  note(ms);\n  return ms;\n}\n";
  const PY = "def wait(n, most):\n    if n > most:\n        return most\n    return 100 * n\n";
  it.each([
    ["js", JS, JS.replace("return most;", "{\n    return most;\n  }").replace("var", "const"), 0],
    ["js", JS, JS.replaceAll("ms", "millis"), 0],
    ["ts", JS, JS.replace("(n, most)", "(n: number, most: number): number"), 0],
    ["py", PY, PY.replace("(n, most):", '(n: int, most: int) -> int:\n    """How long."""'), 0],
    ["js", JS, JS.replace("n > most", "n >= most"), 1],
    ["js", JS, JS.replace("n > most", "most > n"), 1],
    ["js", JS, JS.replace("100 * n", "100 * (n)()"), 1],
    [
      "js",
      JS.replace("return most;", "{ note(n); return most; }"),
      JS.replace("return most;", "note(n); return most;"),
      1,
    ],
  ])("in %s, case %#", async (extension, before, after, count) => {
    const sides = [
      { path: `a.${extension}`, before, after: "" },
      { path: `b.${extension}`, after },
    ];
    expect(changedUnits({ files: await Promise.all(sides.map(parseSides)) })).toHaveLength(count);
  });
});

describe("an acceptance", () => {
  async function checked(edits, options = {}) {
    const [dir, out] = [tempRepo(shop()), tempFolder()];
    git(dir, "switch", "-qc", "work");
    writeFiles(dir, edits);
    const again = () => check(dir, { strict: true, mutate: 0, out, ...options });
    const receipt = await again();
    const ids = receipt.extensions.causes.map(({ id }) => id);
    const accept = (more) => acceptFindings({ dir, out, ids, by: "Sam", reason: "It is meant", ...more });
    return { dir, out, ids, receipt, again, accept };
  }

  it("is on the record, outlasts other commits, and lapses with its lines", async () => {
    const { dir, receipt, again, accept } = await checked(RELABELLED);
    const { receipt: accepted } = await accept();
    expect([receipt.status, accepted.status, accepted.runs]).toEqual(["fail", "pass", receipt.runs]);
    expect(accepted.extensions.causes[0].accepted).toMatchObject({ by: "Sam", reason: "It is meant" });
    expect(validateDocument(JSON.stringify(accepted)).findings).toEqual([]);

    const moved = Object.fromEntries(
      ["prices.js", "test/prices.test.js"].map((path) => [path, `// Shop\r\n\r\n${RELABELLED[path]}`]),
    );
    commit(dir, moved);
    expect((await again()).status).toBe("pass");
    commit(dir, Object.fromEntries(Object.entries(moved).map(([path, text]) => [path, text.replaceAll("<b>", "<i>")])));
    expect((await again()).status).toBe("fail");
  });

  it("covers no other finding, and can be taken back", async () => {
    const stub = (name) => `def ${name}(a):\n    raise NotImplementedError\n`;
    const { dir, out, ids, again, accept } = await checked({ "a.py": stub("f") }, { scopeOnly: true });
    await accept();
    writeFiles(dir, { "a.py": stub("g") + stub("f") });
    const severities = async () => (await again()).findings.map(({ severity }) => severity);
    expect(await severities()).toEqual(["error", "info"]);
    expect(await revokeFindings({ dir, out, ids })).toEqual(ids);
    expect(await severities()).toEqual(["error", "error"]);
  });

  it("is refused for a broken test, an unknown id and an empty reason", async () => {
    const { accept } = await checked(BROKEN);
    await expect(accept()).rejects.toMatchObject({ code: "not_acceptable" });
    await expect(accept({ ids: ["0000000"] })).rejects.toMatchObject({ code: "unknown_finding" });
    await expect(accept({ reason: " " })).rejects.toMatchObject({ code: "usage" });
  });

  it("signs only what that key has signed, and takes no receipt that was edited", async () => {
    const key = writeKeyPair(join(tempFolder(), "key.pem"));
    const stub = { "a.py": "def f(a):\n    raise NotImplementedError\n" };
    const unsigned = await checked(stub, { scopeOnly: true });
    await expect(unsigned.accept({ sign: key.privatePath })).rejects.toMatchObject({ code: "no_check" });
    const { out, accept } = await checked(stub, { scopeOnly: true, sign: key.privatePath });
    const { path } = await accept({ sign: key.privatePath });
    expect((await verifyReceipts([out], { keys: [loadPublicKey(key.publicPath)] })).ok).toBe(true);
    writeFileSync(path, readFileSync(path, "utf8").replace("Sam", "Kim"));
    await expect(accept()).rejects.toMatchObject({ code: "no_check" });
  });
});

it("tells of each finding as it becomes certain, and of none that mutants go on to clear", async () => {
  const told = [];
  const tests = WEAKENED["test/prices.test.js"].replace(
    '"legacy keeps", () => {',
    '"legacy leaves", () => {\n  ok(prices);',
  );
  const edits = { ...shop(PRICES, tests), "a.py": "def f(a):\n    raise NotImplementedError\n" };
  const onFindings = ({ findings }) => told.push(findings.map(({ code }) => code).join());
  await checkEdits(shop(), edits, { onFindings });
  expect([...new Set(told)]).toEqual(["stub_added", "tests_weakened,stub_added"]);
});
