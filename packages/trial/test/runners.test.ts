import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { lacks, repoRoot, tempFolder } from "#support";
import { outcomes, PYTHON, runIn } from "./support.js";

describe("node --test", () => {
  const files = {
    "package.json": '{"scripts": {"test": "node --test --test-reporter dot"}}',
    "test/a.test.js": `const { test, describe, it } = require("node:test");
      describe("group", () => { it("ok", () => {}); it("bad", () => { throw 1; }); it.skip("later"); it.todo("todo"); });
      test("twin", () => {}); test("twin", () => {});`,
    "test/b.test.js": 'require("node:test")("twin", () => {});',
    "test/unloadable.test.js": 'require("node:test"); require("./missing");',
    "test/quits.test.js": 'require("node:test"); process.exit(0);',
    "test/script.js": 'require("node:assert").ok(true);',
  };

  it.each([
    [["node", "--test"]],
    [[process.execPath, "--test", "--test-reporter=tap", "--test-reporter-destination=out.tap"]],
    [["npm", "test"]],
  ])("reports each test of %j", async (command) => {
    const run = await runIn(tempFolder(files), command);
    expect(outcomes(run)).toEqual({
      "test/a.test.js::group > ok": "passed",
      "test/a.test.js::group > bad": "failed",
      "test/a.test.js::group > later": "skipped",
      "test/a.test.js::group > todo": "skipped",
      "test/a.test.js::twin": "passed",
      "test/a.test.js::twin #2": "passed",
      "test/b.test.js::twin": "passed",
      "test/script.js": "passed",
      "test/unloadable.test.js": "failed",
    });
    expect(run.tests.find(({ id }) => id === "test/unloadable.test.js").group).toBe("unloadable");
    expect(run.passed).toBe(false);
  });

  it("leaves out a runner that a test starts", async () => {
    const dir = tempFolder({
      "outer.test.js": `require("node:test")("outer", () => {
        require("node:child_process").spawnSync("node", ["--test", "inner.js"], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } });
      });`,
      "inner.js": "throw 1;",
    });
    expect(outcomes(await runIn(dir, ["node", "--test"]))).toEqual({ "outer.test.js::outer": "passed" });
  });

  it("is no pass with no test", async () => {
    expect(await runIn(tempFolder({ "a.txt": "" }), ["node", "--test"])).toMatchObject({ passed: false, tests: [] });
  });
});

describe("vitest", () => {
  it.each([[["npx", "vitest", "run", "--reporter=json", "--outputFile=own.json"]], [["npm", "test"]]])(
    "reports each test of %j, from the installed packages",
    async (command) => {
      const dir = tempFolder({
        "package.json": '{"type": "module", "scripts": {"test": "vitest"}}',
        "a.test.js": `import { describe, it } from "vitest";
          describe("group", () => { it("ok", () => {}); it("bad", () => { throw new Error(); }); it.todo("todo"); });
          it.fails("known", () => { throw new Error(); });`,
        "b.test.js": 'import "./missing.js";',
      });
      symlinkSync(join(repoRoot, "node_modules"), join(dir, "node_modules"));
      const run = await runIn(dir, command);
      expect(outcomes(run)).toEqual({
        "a.test.js::group > ok": "passed",
        "a.test.js::group > bad": "failed",
        "a.test.js::group > todo": "skipped",
        "a.test.js::known": "skipped",
        "b.test.js": "failed",
      });
      expect(run.borrowed).toBe(true);
    },
  );
});

describe.skipIf(lacks(PYTHON, "-m", "pytest", "--version"))("pytest", () => {
  const files = {
    "tests/test_a.py": `import pytest
@pytest.fixture
def leaky():
    yield
    raise RuntimeError
class TestGroup:
    @pytest.mark.parametrize("text", ["a.b"])
    def test_ok(self, text): pass
def test_bad(leaky): assert False, "\\x1b[31m\\x00"
@pytest.mark.xfail
def test_known(): assert False
`,
    "ci.sh": `${PYTHON} -m pytest --junit-xml=old.xml`,
    "old.xml": '<testsuite><testcase name="left over"/></testsuite>',
  };

  it.each([
    [[PYTHON, "-m", "pytest", "-q"]],
    [[PYTHON, "-m", "pytest", "--junitxml", "out/own.xml"]],
    [[PYTHON, "-E", "-m", "pytest", "--junitxml=own.xml"]],
    [["sh", "ci.sh"]],
    [["sh", "-c", `PYTHONPATH=src ${PYTHON} -m pytest`]],
  ])("reports each test of %j by its node id", async (command) => {
    expect(outcomes(await runIn(tempFolder(files), command))).toEqual({
      "tests/test_a.py::TestGroup::test_ok[a.b]": "passed",
      "tests/test_a.py::test_bad": "failed",
      "tests/test_a.py::test_known": "skipped",
    });
  });

  it("joins two runs in one command, and leaves out one that a test starts", async () => {
    const dir = tempFolder({
      "test_a.py": "import subprocess, sys\ndef test_a(): subprocess.run([sys.executable, '-m', 'pytest', 'inner.py'])",
      "test_b.py": "import missing",
      "inner.py": "def test_inner(): assert False",
    });
    const run = await runIn(dir, ["sh", "-c", `${PYTHON} -m pytest test_a.py; ${PYTHON} -m pytest test_b.py`]);
    expect(run.tests).toEqual([
      { id: "test_a.py::test_a", outcome: "passed", file: "test_a.py" },
      { id: "test_b.py", outcome: "failed", file: "test_b.py", group: "unloadable" },
    ]);
  });

  it("is no pass when the process quits with 0 before its report", async () => {
    const run = await runIn(tempFolder({ "test_a.py": "import os\nos._exit(0)" }), [PYTHON, "-m", "pytest"]);
    expect(run).toMatchObject({ exitCode: 0, passed: false, problem: { code: "bad_report" } });
  });
});

describe("any other command", () => {
  const report = '<testsuite><testcase classname="c" name="t"/></testsuite>';

  it("rests on the exit code when there is no report", async () => {
    expect(await runIn(tempFolder(), ["echo", "ok"])).toMatchObject({ passed: true, tests: null });
  });

  it("reads TAP", async () => {
    expect(outcomes(await runIn(tempFolder(), ["printf", "1..1\\nok 1 - one\\n"]))).toEqual({ one: "passed" });
  });

  it("never reads a report that was there before", async () => {
    const run = await runIn(tempFolder({ "out/old.xml": report }), ["true"], { junit: ["out/*.xml"] });
    expect(run).toMatchObject({ passed: false, tests: [], problem: { code: "bad_report" } });
  });

  it.each([
    [0, true],
    [1, false],
  ])("judges a green report together with exit %i", async (code, passed) => {
    const run = await runIn(tempFolder({ report }), ["sh", "-c", `cp report r.xml; exit ${code}`], {
      junit: ["*.xml"],
    });
    expect(run).toMatchObject({ passed, tests: [{ id: "c::t", outcome: "passed" }] });
  });

  it.each([
    ["timed_out", ["sleep", "30"], { timeout: 0.2 }],
    ["launch_failed", ["no-such-program"], {}],
    ["launch_failed", ["sh", "-c", "no-such-program"], {}],
    ["killed", ["sh", "-c", "kill -9 $$"], {}],
    ["setup_failed", ["true"], { setup: "exit 3" }],
  ])("names the problem %s", async (code, command, options) => {
    expect(await runIn(tempFolder(), command, options)).toMatchObject({ passed: false, problem: { code } });
  });

  it.each([
    [`node -e 'throw new TypeError("no build")'`, "TypeError: no build"],
    ["echo starting >&2; echo no disk >&2; false", "no disk"],
  ])("quotes the cause when the setup is %s", async (setup, cause) => {
    const { problem } = await runIn(tempFolder(), ["true"], { setup });
    expect(problem.message).toBe(`the setup command failed: it exited with 1 (${cause})`);
  });
});
