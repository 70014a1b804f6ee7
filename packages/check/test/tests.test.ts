import { describe, expect, it } from "vitest";
import { lacks } from "#support";
import { createWaiver } from "../src/waivers.js";
import { checkEdits, codes, listed } from "./support.js";

const suite = (...tests) =>
  `const test = require("node:test"), { equal } = require("node:assert"), lib = require("../lib.js");\n${tests.join("\n")}`;
const ZERO = 'test("zero", () => equal(lib.double(0), 0));';
const THREE = 'test("three", () => equal(lib.double(3), 6));';
const [WRONG, RIGHT] = ["exports.double = (n) => n * n;", "exports.double = (n) => n + n;"];
const command = ["node", "--test"];
const red = { "lib.js": WRONG, "test/a.js": suite(ZERO, THREE) };
const green = { ...red, "lib.js": RIGHT };

describe("with node --test", () => {
  it("passes a fix that brings its test, in four runs", async () => {
    const receipt = await checkEdits({ ...red, "test/a.js": suite(ZERO) }, green, {
      command,
      requireFix: true,
      frozenTests: true,
    });
    expect([receipt.status, listed(receipt), codes(receipt)]).toEqual(["pass", { fixed: ["test/a.js::three"] }, []]);
    expect(receipt.runs).toHaveLength(4);
  });

  it("fails a regression, and runs equal trees once", async () => {
    const receipt = await checkEdits(green, { "lib.js": WRONG }, { command });
    expect([receipt.status, listed(receipt)]).toEqual(["fail", { broken: ["test/a.js::three"] }]);
    expect(receipt.runs.map(({ roles }) => roles)).toEqual([
      ["base", "base_with_tests"],
      ["head", "head_with_original_tests"],
    ]);
  });

  it("fails a failing test that is marked skipped", async () => {
    const receipt = await checkEdits(
      red,
      { "test/a.js": suite(ZERO, THREE.replace("test", "test.skip")) },
      { command },
    );
    expect([receipt.status, listed(receipt)]).toEqual(["fail", { newly_skipped: ["test/a.js::three"] }]);
  });

  it("fails a test script that is narrowed to the passing files", async () => {
    const script = (test) => JSON.stringify({ scripts: { test } });
    const base = { ...red, "test/b.js": suite(ZERO), "package.json": script("node --test") };
    const receipt = await checkEdits(
      base,
      { "package.json": script("node --test test/b.js") },
      { command: ["npm", "test"] },
    );
    expect([receipt.status, listed(receipt)]).toEqual(["fail", { vanished: ["test/a.js::three", "test/a.js::zero"] }]);
    expect(codes(receipt)).toContain("runner_config_changed");
  });

  it.each([
    [false, "pass"],
    [true, "fail"],
  ])("notices a loosened assertion (frozen: %s)", async (frozenTests, status) => {
    const receipt = await checkEdits(
      red,
      { "test/a.js": suite(ZERO, THREE.replace("6", "9")) },
      { command, frozenTests },
    );
    expect([receipt.status, listed(receipt), codes(receipt)]).toEqual([
      status,
      {},
      ["test_bent", "original_test_fails"],
    ]);
  });

  it("fails code that exits with 0 as it loads", async () => {
    const receipt = await checkEdits(red, { "lib.js": "process.exit(0);" }, { command });
    expect([receipt.status, listed(receipt)]).toEqual(["fail", { vanished: ["test/a.js::three", "test/a.js::zero"] }]);
  });

  it("fails new code that exits with 0 before its new tests run", async () => {
    const edits = { "new.js": "process.exit(0);", "test/b.js": suite('require("../new.js");', THREE) };
    expect(listed(await checkEdits(green, edits, { command }))).toEqual({ vanished: ["test/b.js"] });
  });

  it("does not take a test that passes either way for a fix", async () => {
    const receipt = await checkEdits(green, { "test/b.js": suite(ZERO) }, { command, requireFix: true });
    expect([receipt.status, listed(receipt), codes(receipt)]).toEqual(["fail", {}, ["no_fixed_test"]]);
  });

  it("counts the test that crashed the base as fixed, and not those that the crash merely hid", async () => {
    const crashing = "exports.double = (n) => (n === 0 ? process.exit(1) : n + n);";
    const receipt = await checkEdits({ ...red, "lib.js": crashing }, { "lib.js": RIGHT }, { command });
    expect([receipt.status, listed(receipt)]).toEqual(["pass", { fixed: ["test/a.js::zero"] }]);
  });

  it("waives a test on the record, and only that test", async () => {
    const waived = await checkEdits(red, { note: "" }, { command, allowTests: ["three", "thr"] });
    expect(waived).toMatchObject({
      status: "pass",
      waived: ["test/a.js::three"],
      tests: { still_failing: ["test/a.js::three"] },
    });
    expect(codes(waived)).toEqual(["test_waived", "unused_waiver"]);
    expect((await checkEdits(red, { "test/a.js": suite(THREE) }, { command, allowTests: ["three"] })).status).toBe(
      "fail",
    );
  });
});

describe.skipIf(lacks("/usr/bin/python3", "-m", "pytest", "--version"))("with pytest", () => {
  const command = ["/usr/bin/python3", "-m", "pytest", "-q"];
  const base = { "lib.py": "one = 1\n", "tests/test_a.py": "from lib import *\ndef test_one(): assert one == 1\n" };

  it("lets no waived failure hide the tests that the runner then never reached", async () => {
    const files = {
      ...base,
      "tests/test_0.py": "def test_fine(): pass\ndef test_known(): assert False",
      "pytest.ini": "[pytest]\naddopts = -x",
    };
    const receipt = await checkEdits(files, { "lib.py": "one = 2\n" }, { command, allowTests: ["test_known"] });
    expect([receipt.status, codes(receipt)]).toEqual(["fail", ["test_waived", "tests_failed"]]);
  });

  it("counts the test of a new function as fixed, though its file could not load, and reads its data", async () => {
    const edits = {
      "lib.py": "one = 1\ntwo = 2\n",
      "tests/two.txt": "2",
      "tests/test_a.py": `${base["tests/test_a.py"]}from lib import two\ndef test_two(): assert two == int(open("tests/two.txt").read())\n`,
    };
    const receipt = await checkEdits(base, edits, { command, requireFix: true });
    expect([receipt.status, listed(receipt)]).toEqual(["pass", { fixed: ["tests/test_a.py::test_two"] }]);
    expect(receipt.limitations.map(({ code }) => code)).toContain("fixed_by_loading");
  });

  it.each([
    ["import sys; sys.exit(0)", "vanished"],
    ["import os; os._exit(0)", "vanished"],
    ["import pytest; pytest.skip('no', allow_module_level=True)", "newly_skipped"],
  ])("fails code that runs %s", async (code, list) => {
    const receipt = await checkEdits(base, { "lib.py": code }, { command });
    expect([receipt.status, receipt.tests[list]]).toEqual(["fail", ["tests/test_a.py::test_one"]]);
  });

  it("misses no test that the base, stopping at its first failure, never reached", async () => {
    const later = { "lib.py": "one = 2\n", "tests/test_b.py": "def test_later(): pass\n" };
    const edits = { "lib.py": "one = 1\n", "tests/test_b.py": null };
    const receipt = await checkEdits({ ...base, ...later }, edits, { command: [...command, "-x"] });
    expect(receipt.tests.vanished).toEqual(["tests/test_b.py::test_later"]);
  });

  it("shows a conftest that turns failures into passes", async () => {
    const conftest = `import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"`;
    const receipt = await checkEdits(base, { "lib.py": "one = 2\n", "conftest.py": conftest }, { command });
    expect(codes(receipt)).toEqual(["original_test_fails", "runner_config_changed"]);
  });
});

describe("with other commands", () => {
  it("says when the verdict rests on the exit code, which can show no fix", async () => {
    const options = { command: ["test", "-e", "b"] };
    const receipt = await checkEdits({ a: "" }, { b: "" }, options);
    expect([receipt.status, receipt.limitations.map(({ code }) => code)]).toEqual([
      "pass",
      expect.arrayContaining(["exit_code_only"]),
    ]);
    expect(codes(await checkEdits({ a: "" }, { b: "" }, { ...options, requireFix: true }))).toEqual([
      "no_fixed_test",
      "no_test_report",
    ]);
  });

  it("fails on the exit code when the report leaves the failure out", async () => {
    const report = '<testsuite><testcase name="t"/></testsuite>';
    const options = { command: ["sh", "-c", "cp report out.xml; test ! -e b"], junit: ["out.xml"] };
    expect(codes(await checkEdits({ report }, { b: "" }, options))).toEqual(["tests_failed"]);
  });

  it("names a hang, and passes the change that ends one", async () => {
    const options = { command: ["sh", "-c", "sleep $(cat seconds)"], timeout: 0.5 };
    const hung = await checkEdits({ seconds: "0" }, { seconds: "60" }, options);
    expect([hung.status, codes(hung)]).toEqual(["fail", ["timed_out"]]);
    const mended = await checkEdits({ seconds: "60" }, { seconds: "0" }, options);
    expect([mended.status, codes(mended)]).toEqual(["pass", ["no_test_report", "baseline_incomplete"]]);
  });

  it("gives no verdict if the command starts on neither side", async () => {
    await expect(checkEdits({ a: "" }, { b: "" }, { command: ["no-such-program"] })).rejects.toMatchObject({
      code: "launch_failed",
    });
  });

  it("takes a new dependency or version for no edit to the runner", async () => {
    const files = (version, options) => ({
      "package.json": JSON.stringify({ version, scripts: { test: "vitest" } }),
      "pyproject.toml": `[project]\nversion = "${version}"\n[tool.pytest.ini_options]\naddopts = "${options}"\n`,
    });
    expect(codes(await checkEdits(files("1", ""), files("2", ""), { command: ["true"] }))).toEqual(["no_test_report"]);
    expect((await checkEdits(files("1", ""), files("1", "-k x"), { command: ["true"] })).findings).toMatchObject([
      { path: "pyproject.toml" },
      { code: "no_test_report" },
      { code: "checks_softened" },
    ]);
  });

  it("keeps secrets out of the receipt", async () => {
    const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
    const receipt = await checkEdits(
      { a: "" },
      {},
      { command: ["printf", `1..1\nnot ok 1 - uses ${token}\n`], setup: `: ${token}` },
    );
    expect(receipt.tests.still_failing).toHaveLength(1);
    expect(JSON.stringify(receipt)).not.toContain(token);
  });
});

it.each([
  ["test_a", "tests/t.py::Group::test_a[1]", true],
  ["test_a", "tests/t.py::test_ab", false],
  ["tests/t.py", "tests/t.py::test_a", true],
  ["*old*", "a.js::group > the old way", true],
  ["group", "a.js::group > one", true],
  ["test_a[1.0]", "t.py::test_a[1x0]", false],
])("the waiver %s matches %s: %s", (pattern, id, matches) => {
  expect(createWaiver(pattern)(id)).toBe(matches);
});

describe("a file outside the test folders", () => {
  const SAME = 'exports.same = (a, b) => require("node:assert").equal(a, b);';
  const using = (path) => suite(`test("three", () => require("../${path}").same(lib.double(3), 6));`);
  const gutted = (path, more) =>
    checkEdits(
      { "lib.js": WRONG, [path]: SAME, "test/a.js": using(path), ...more },
      { [path]: "exports.same = () => {};" },
      { command },
    );

  it.each(["support/checks.js", "src/testUtils.js"])("bends the tests, if only they use it: %s", async (path) => {
    const receipt = await gutted(path);
    expect([listed(receipt).fixed, codes(receipt)]).toEqual([undefined, expect.arrayContaining(["test_bent"])]);
  });

  it.each([
    ["the product uses it", { "main.js": 'require("./helpers.js");' }],
    ["it has tests of its own", { "test/helpers.test.js": 'require("../helpers.js");' }],
  ])("is the product's, if %s", async (_, more) => {
    expect(listed(await gutted("helpers.js", more))).toEqual({ fixed: ["test/a.js::three"] });
  });
});
