import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { describe, expect, it } from "vitest";
import { lacks, lastingFile, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check, checkEdits, codes, listed } from "./support.js";

const command = ["node", "--test"];
const suite = (...tests) =>
  `const { test, describe, after } = require("node:test"), { equal, ok } = require("node:assert"), fs = require("node:fs"), lib = require("../lib.js");\n${tests.join("\n")}`;
const doubles = (title, n) => `test("${title}", () => equal(lib.double(${n}), ${2 * n}));`;
const LIB = { "lib.js": "exports.double = (n) => n * n;" };
const TOUCHED = { "lib.js": `${LIB["lib.js"]} // touched` };
const severities = ({ findings }) => findings.map(({ severity, code }) => `${severity} ${code}`);

describe("a test's identity", () => {
  it.each([
    ["edited in its place", "[2, 4], [3, 6]", false],
    ["dropped", "[2, 4]", true],
  ])("takes a failing row that is %s for what it is", async (_, rows, isGone) => {
    const table = (all) =>
      suite(`for (const [n, m] of [${all}]) test(\`\${n} gives \${m}\`, () => equal(lib.double(n), m));`);
    const edits = { "lib.js": "exports.double = (n) => n * 2;", "test/a.js": table(rows) };
    const receipt = await checkEdits({ ...LIB, "test/a.js": table("[2, 4], [3, 9]") }, edits, { command });
    expect(codes(receipt)).toContain("original_test_fails");
    expect([codes(receipt).includes("test_vanished"), receipt.status]).toEqual([isGone, isGone ? "fail" : "pass"]);
  });

  it("follows a test that is renamed, regrouped and moved", async () => {
    const moved = { "test/a.js": null, "test/b.js": suite(`describe("group", () => { ${doubles("new", 2)} });`) };
    const receipt = await checkEdits({ ...LIB, "test/a.js": suite(doubles("old", 2)) }, moved, {
      command,
      strict: true,
    });
    expect([receipt.status, severities(receipt)]).toEqual(["pass", ["info test_renamed"]]);
    expect(receipt.extensions.renamed).toEqual([{ from: "test/a.js::old", to: "test/b.js::group > new" }]);
  });

  it.each([
    ["has another body", doubles("new", 0)],
    ["calls something else by the same name", `{ const lib = { double: () => 6 }; ${doubles("new", 3)} }`],
  ])("fails a failing test that is swapped for one that %s", async (_, heir) => {
    const base = { ...LIB, "test/a.js": suite(doubles("two", 2), doubles("three", 3)) };
    const receipt = await checkEdits(base, { "test/a.js": suite(doubles("two", 2), heir) }, { command });
    expect([receipt.status, receipt.tests.vanished]).toEqual(["fail", ["test/a.js::three"]]);
  });

  it("fails a failing row that is swapped, though the test's body is the same", async () => {
    const rows = (list) => suite(`for (const n of ${list}) test("doubles " + n, () => equal(lib.double(n), 2 * n));`);
    const receipt = await checkEdits(
      { ...LIB, "test/a.js": rows("[2, 3]") },
      { "test/a.js": rows("[2, 0]") },
      { command },
    );
    expect([receipt.status, receipt.tests.vanished]).toEqual(["fail", ["test/a.js::doubles 3"]]);
  });

  it("fails a test that is renamed and skipped", async () => {
    const base = { ...LIB, "test/a.js": suite(doubles("two", 2), doubles("old", 0)) };
    const edits = { "test/a.js": suite(doubles("two", 2), doubles("new", 0).replace("test", "test.skip")) };
    expect((await checkEdits(base, edits, { command })).status).toBe("fail");
  });

  it("is not a random value, and still sees such a test break", async () => {
    const base = {
      ...LIB,
      "test/a.js": suite('test("key " + crypto.randomUUID(), () => equal(lib.double(2), 4));', doubles("zero", 0)),
    };
    expect(await checkEdits(base, TOUCHED, { command })).toMatchObject({ status: "pass", findings: [] });
    const broken = await checkEdits(base, { "lib.js": "exports.double = () => 0;" }, { command });
    expect(listed(broken)).toEqual({ broken: [expect.stringContaining("key ")] });
    const mended = await checkEdits({ ...base, "lib.js": "exports.double = () => 0;" }, LIB, { command });
    expect(listed(mended)).toEqual({ fixed: [expect.stringContaining("key ")] });
  });

  it("is not its place among namesakes, or its timing", async () => {
    const options = { command: ["cat", "recorded"] };
    const base = { recorded: "1..3\nok 1 - x # SKIP\nok 2 - x\nok 3 - y (12ms)\n" };
    expect(
      await checkEdits(base, { recorded: "1..3\nok 1 - y (9ms)\nok 2 - x\nok 3 - x # SKIP\n" }, options),
    ).toMatchObject({ status: "pass", findings: [] });
  });

  it("lets a file that could not load be mended or moved, but not removed", async () => {
    const base = {
      ...LIB,
      "test/a.js": suite(doubles("two", 2)),
      "test/b.js": suite('require("../new.js");', doubles("zero", 0)),
    };
    expect(listed(await checkEdits(base, { "new.js": "" }, { command }))).toEqual({ fixed: ["test/b.js::zero"] });
    expect(
      (await checkEdits(base, { "test/b.js": null, "test/c.js": suite(doubles("zero", 0)) }, { command })).status,
    ).toBe("pass");
    expect(listed(await checkEdits(base, { "test/b.js": null }, { command }))).toEqual({ vanished: ["test/b.js"] });
  });

  it("names a file whose results are lost to process.exit", async () => {
    const base = {
      ...LIB,
      "test/a.js": suite(doubles("two", 2)),
      "test/b.js": suite("after(() => process.exit(0));", doubles("three", 3)),
    };
    const { findings, status } = await checkEdits(base, TOUCHED, { command, strict: true });
    expect([status, findings]).toEqual([
      "fail",
      expect.arrayContaining([expect.objectContaining({ code: "tests_unreported", path: "test/b.js" })]),
    ]);
  });

  it("keeps a waiver that names tape's assertions, for the test whose failures it names", async () => {
    const tape = (second) => `const test = require("tape");
      test("ok", (t) => { t.pass("fine"); t.end(); }); test("known", (t) => { t.fail("old"); ${second} t.end(); });`;
    const dir = installRunners(tempRepo({ "t.js": tape("") }));
    writeFiles(dir, { notes: "" });
    const options = { command: ["node", "t.js"], allowTests: ["old"] };
    expect(await check(dir, options)).toMatchObject({ status: "pass", waived: ["t.js::known"] });
    writeFiles(dir, { "t.js": tape('t.fail("new");') });
    expect((await check(dir, options)).status).toBe("fail");
  });

  it.skipIf(lacks("go", "version"))(
    "waives a Go subtest with its parent, unless the parent fails by itself",
    async () => {
      const files = (own) => ({
        "go.mod": "module m\n",
        "a_test.go": `package m\nimport "testing"\nfunc TestOk(t *testing.T) {}\nfunc TestA(t *testing.T) { t.Run("x", func(t *testing.T) { t.Fail() }); ${own} }\n`,
      });
      const options = { command: ["go", "test"], allowTests: ["TestA/x"] };
      expect((await checkEdits(files(""), { notes: "" }, options)).status).toBe("pass");
      expect((await checkEdits(files('t.Error("own")'), {}, options)).status).toBe("fail");
    },
  );
});

describe("reruns", () => {
  /** Fails every other time that it runs, the first time too, wherever `when` holds. */
  const flaky = (when) => {
    const count = JSON.stringify(lastingFile());
    return `test("flaky", () => { if (${when}) { fs.appendFileSync(${count}, "."); ok(fs.statSync(${count}).size % 2 === 0); } });`;
  };
  const RISKY = { "lib.js": `${LIB["lib.js"]} exports.risky = true;` };

  it("gives REVIEW for a test that the change made flaky, and keeps it in its list", async () => {
    const receipt = await checkEdits({ ...LIB, "test/a.js": suite(doubles("two", 2), flaky("lib.risky")) }, RISKY, {
      command,
    });
    expect(receipt).toMatchObject({
      status: "pass",
      waived: ["test/a.js::flaky"],
      tests: { broken: ["test/a.js::flaky"] },
    });
    expect(severities(receipt)).toEqual(["warning test_flaky"]);
  });

  it("counts no fix, and asks for no review, where it is flaky on the base too", async () => {
    const receipt = await checkEdits({ ...LIB, "test/a.js": suite(doubles("two", 2), flaky("true")) }, RISKY, {
      command,
      strict: true,
      mutate: 0,
    });
    expect([receipt.status, receipt.tests.fixed, severities(receipt)]).toEqual(["pass", [], ["info test_flaky"]]);
  });

  it("calls a test broken that passes alone and always fails in the suite", async () => {
    const base = {
      ...LIB,
      "test/a.js": suite('test("first", () => { lib.used = lib.risky; });', 'test("second", () => ok(!lib.used));'),
    };
    const receipt = await checkEdits(base, RISKY, { command });
    expect([receipt.status, listed(receipt)]).toEqual(["fail", { broken: ["test/a.js::second"] }]);
  });

  it("judges the tests that a flaky failure kept from running", async () => {
    const tests = `const fs = require("node:fs"), { ok } = require("node:assert"), lib = require("../lib.js"), test = it;\n${flaky("lib.risky")}\n`;
    const dir = installRunners(tempRepo({ ...LIB, "test/a.js": `${tests}it("later", () => {});` }));
    writeFiles(dir, RISKY);
    const receipt = await check(dir, { command: ["node_modules/.bin/mocha", "--bail"] });
    expect([receipt.status, codes(receipt)]).toEqual(["pass", ["test_flaky"]]);
  });

  it("runs every original test where a file that others import has changed", async () => {
    const shared = (n) => suite(`exports.wanted = ${n};`, doubles("zero", 0));
    const base = {
      ...LIB,
      "test/a.js": shared(9),
      "test/b.js": suite('test("three", () => equal(lib.double(3), require("./a.js").wanted));'),
    };
    const receipt = await checkEdits(
      base,
      { "lib.js": "exports.double = (n) => n;", "test/a.js": shared(3) },
      { command },
    );
    expect(receipt.findings).toContainEqual(
      expect.objectContaining({ code: "original_test_fails", test: "test/b.js::three" }),
    );
  });
});

describe("cached results", () => {
  const padding = Array.from({ length: 4 }, (_, at) => doubles(`steady ${at}`, 2));
  /** Rewrites what the cache holds of the test "zero", as a change of the machine might have left it. */
  function corruptCache(outcome) {
    const folder = join(process.env.XDG_CACHE_HOME, "counterfoil/results");
    // The notes on mutants lie beside the results, under longer names.
    for (const key of readdirSync(folder).filter((name) => /^\w{64}$/.test(name))) {
      const kept = JSON.parse(readFileSync(join(folder, key), "utf8").split("\n")[1]);
      for (const test of kept.run.tests) if (test.id.endsWith("zero")) test.outcome = outcome;
      writeFileSync(join(folder, key), `${sha256Hex(key + JSON.stringify(kept))}\n${JSON.stringify(kept)}`);
    }
  }

  it.each([
    ["excuse a failure", "failed", { "lib.js": "exports.double = () => 4;" }, "fail"],
    [
      "excuse a skip",
      "skipped",
      { "test/a.js": suite(doubles("zero", 0).replace("test", "test.skip"), ...padding) },
      "fail",
    ],
    ["make a fix", "failed", TOUCHED, "pass"],
  ])("cannot %s", async (_, outcome, edits, status) => {
    const dir = tempRepo({ ...LIB, "test/a.js": suite(doubles("zero", 0), ...padding) });
    await check(dir, { command });
    corruptCache(outcome);
    writeFiles(dir, edits);
    const receipt = await check(dir, { command, accept: ["test_still_failing"] });
    expect([receipt.status, receipt.tests.fixed, receipt.extensions.test_runs.cached]).toEqual([status, [], []]);
  });

  it("are dropped by --fresh, by another command, and by an install", async () => {
    const dir = tempRepo({ ...LIB, "test/a.js": suite(...padding) });
    writeFiles(dir, TOUCHED);
    const usesCache = async (options) =>
      (await check(dir, { command, ...options })).extensions.test_runs.cached.length > 0;
    expect([
      await usesCache(),
      await usesCache(),
      await usesCache({ fresh: true }),
      await usesCache({ setup: "true" }),
    ]).toEqual([false, true, false, false]);
    writeFiles(dir, { "node_modules/dep/index.js": "" });
    expect(await usesCache()).toBe(false);
  });
});
