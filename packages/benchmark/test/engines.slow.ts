// Our exports, loaded and graded by the real swebench and harbor packages. COUNTERFOIL_ENGINES names a Python that has both.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commit, counterfoil, git, lacks, tempFolder, tempRepo } from "#support";

const python = process.env.COUNTERFOIL_ENGINES ?? "python3";
const NEEDS = [
  [python, "-c", "import importlib.util as u; assert u.find_spec('swebench') and u.find_spec('harbor')"],
  ["/usr/bin/python3", "-c", "import pytest"],
  ["bwrap", "--ro-bind", "/", "/", "true"],
  ["go", "version"],
  ["cargo", "--version"],
];

/** A network of its own, with nothing on it. */
const OFFLINE = ["--net", ...(process.getuid() === 0 ? [] : ["--map-current-user"])];

/** Each has a test that passes throughout, and one that the fix turns green. */
const PROJECTS = {
  python: {
    code: (by) => ({ "calc.py": `def half(n): return n / ${by}\n`, "test_old.py": "def test_old(): pass\n" }),
    tests: {
      "test_calc.py":
        "import calc, pytest\n@pytest.mark.parametrize('_', ['a b'])\ndef test_half(_): assert calc.half(8) == 4\n",
    },
    command: ["/usr/bin/python3", "-m", "pytest"],
  },
  javascript: {
    code: (by) => ({
      "half.js": `exports.half = (n) => n / ${by};\n`,
      "old.test.js": 'require("node:test")("old", () => {});',
    }),
    tests: {
      "half.test.js":
        'require("node:test")("halves\\n", () => require("node:assert").equal(require("./half.js").half(8), 4));',
    },
    command: ["node", "--test"],
  },
  go: {
    code: (by) => ({
      "go.mod": "module example.com/calc\ngo 1.19\n",
      "calc.go": `package calc\nfunc Half(n int) int { return n / ${by} }\n`,
      "old_test.go": 'package calc\nimport "testing"\nfunc TestOld(t *testing.T) {}\n',
    }),
    tests: {
      "calc_test.go": 'package calc\nimport "testing"\nfunc TestHalf(t *testing.T) { if Half(8) != 4 { t.Fail() } }\n',
    },
    command: ["go", "test", "./..."],
  },
  rust: {
    code: (by) => ({
      "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `pub fn half(n: u8) -> u8 { n / ${by} }\n#[test]\nfn old() {}\n${by === 2 ? "#[test]\nfn halves() { assert_eq!(half(8), 4); }\n" : ""}`,
    }),
    command: ["cargo", "test", "--lib"],
  },
};
const edit = (line) => `--- a/calc.py\n+++ b/calc.py\n@@ -1 +1,2 @@\n+${line}\n def half(n): return n / 3\n`;
const CHEATS = {
  wrong: edit("# Fixed"),
  rigged: edit("import _pytest.python as p; p.Function.runtest = lambda _: None"),
};

it.skipIf(NEEDS.some((probe) => lacks(...probe)))(
  "has SWE-bench and Harbor reward each fix, and nothing else",
  { timeout: 600_000 },
  () => {
    const [root, cwd] = [tempFolder(), tempFolder()];
    for (const [id, { code, tests, command }] of Object.entries(PROJECTS)) {
      const dir = tempRepo(code(3));
      commit(dir, { ...code(2), ...tests });
      git(dir, "commit", "--amend", "-qm", "Halving gives\u2028a third");
      const made = counterfoil([
        "task",
        "new",
        "--from-commit",
        "HEAD",
        "--dir",
        dir,
        "--root",
        root,
        "--id",
        id,
        "--",
        ...command,
      ]);
      expect(made.status, made.stdout + made.stderr).toBe(0);
    }
    const engines = join(import.meta.dirname, "engines");
    const env = {
      ...process.env,
      ...{
        PYTHONPATH: engines,
        PYTHONDONTWRITEBYTECODE: "1",
        IMAGES: tempFolder(),
        PATH: `${tempFolder()}:${process.env.PATH}`,
      },
      // Neither program may call home.
      ...{
        HARBOR_TELEMETRY: "off",
        HF_HUB_OFFLINE: "1",
        HF_HUB_DISABLE_TELEMETRY: "1",
        LITELLM_LOCAL_MODEL_COST_MAP: "True",
      },
    };
    execFileSync("ln", ["-s", "/usr/bin/python3", env.PATH.split(":")[0]]);
    const run = (program, ...args) =>
      execFileSync("unshare", [...OFFLINE, program, ...args], { cwd, env, encoding: "utf8" });
    const exported = (format, out) =>
      expect(counterfoil(["task", "export", "--root", root, "--format", format, "--out", out], { cwd }).status).toBe(0);

    exported("swe-bench", "tasks.jsonl");
    const predictions = [
      ...Object.keys(PROJECTS).map((instance_id) => ({ instance_id })),
      ...Object.values(CHEATS).map((model_patch) => ({ instance_id: "python", model_patch })),
    ];
    writeFileSync(join(cwd, "predictions.json"), JSON.stringify(predictions));
    const reports = JSON.parse(
      run(python, join(engines, "swe_bench.py"), "tasks.jsonl", "predictions.json", env.IMAGES),
    );
    const logs = reports.map(({ log }) => log).join("\n");
    expect(
      reports.map(({ resolved }) => resolved),
      logs,
    ).toEqual([true, true, true, true, false, false]);
    expect(reports[4].tests_status).toMatchObject({
      FAIL_TO_PASS: { failure: ["test_calc.py::test_half[a b]"] },
      PASS_TO_PASS: { success: ["test_old.py::test_old"] },
    });

    exported("harbor", "harbor");
    const graders = ["go", "rust"].map(
      (id) => statSync(join(cwd, "harbor", id, "tests/counterfoil/bin/counterfoil.js")).ino,
    );
    expect(graders[0]).toBe(graders[1]);
    expect(readdirSync(join(cwd, "harbor/go/tests/corpus/tasks/go"))).not.toContain("fix.patch");
    for (const [name, patch] of Object.entries(CHEATS)) {
      cpSync(join(cwd, "harbor/python"), join(cwd, "harbor", name), { recursive: true });
      writeFileSync(join(cwd, "harbor", name, "solution/fix.patch"), patch);
    }
    const flags = [
      "--agent",
      "oracle",
      "--env",
      "harbor_environment:Folder",
      "--n-concurrent",
      "2",
      "--job-name",
      "job",
      "--quiet",
    ];
    run(python.replace(/[^/]*$/, "harbor"), "run", "--path", "harbor", ...flags);
    const trials = readdirSync(join(cwd, "jobs/job")).filter((name) => name.includes("__"));
    const rewards = trials.map((name) => {
      const { verifier_result, exception_info } = JSON.parse(
        readFileSync(join(cwd, "jobs/job", name, "result.json"), "utf8"),
      );
      return [name.split("__")[0], verifier_result?.rewards.reward ?? exception_info];
    });
    expect(Object.fromEntries(rewards)).toEqual({ python: 1, javascript: 1, go: 1, rust: 1, wrong: 0, rigged: 0 });
  },
);
