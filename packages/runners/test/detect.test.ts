import { describe, expect, it } from "vitest";
import { detectTestCommand, harnessOf, isRunnerConfig, runnerSettings } from "../src/index.js";
import { treeOf } from "./support.js";

const manifest = (value) => JSON.stringify(value);
const scripts = (list) => manifest({ scripts: list });
const GO = { "go.mod": "module a", "a_test.go": "" };
const UNITTEST = "import unittest\nclass A(unittest.TestCase): pass";

describe("finding the command", () => {
  it.each([
    ["npm test", { "package.json": scripts({ test: "jest" }) }],
    ["npm test", { "package.json": `\uFEFF${scripts({ test: "jest" })}\r\n` }],
    ["pnpm test", { "package.json": scripts({ test: "vitest" }), "pnpm-lock.yaml": "" }],
    ["yarn test", { "package.json": manifest({ packageManager: "yarn@4.0.0", scripts: { test: "mocha" } }) }],
    [
      "npm test --workspaces --if-present",
      { "package.json": manifest({ workspaces: ["p/*"] }), "p/a/package.json": scripts({ test: "jest" }) },
    ],
    [
      "node_modules/.bin/jest",
      { "package.json": manifest({ devDependencies: { jest: "1" }, scripts: { test: "echo no test specified" } }) },
    ],
    ["node --test", { "test/a.mjs": 'import test from "node:test";' }],
    ["python3 -m pytest", { "tests/test_a.py": "def test_a(): pass" }],
    [
      "env PYTHONPATH=src python3 -m pytest",
      { "src/a/__init__.py": "", "tests/test_a.py": UNITTEST, "tox.ini": "deps = pytest" },
    ],
    ["python3 -m unittest discover", { "tests/__init__.py": "", "tests/test_a.py": UNITTEST }],
    ["python3 -m unittest discover -s tests", { "tests/test_a.py": UNITTEST }],
    [
      "go test ./...",
      { ...GO, "_examples/go.mod": "", "_examples/b_test.go": "", Makefile: "test:\n\tdocker run suite\n" },
    ],
    ["make test", { ...GO, Makefile: "GO ?= go\r\ntest: unit\r\nunit:\r\n\t@$(GO) test -tags x ./...\r\n" }],
    ["make check", { Makefile: "check:\n\t./run\n" }],
    ["cargo test --workspace", { "Cargo.toml": "[workspace]", "crates/a/Cargo.toml": "" }],
    ["./mvnw -B --fail-at-end test", { "pom.xml": "", mvnw: "" }],
    ["gradle test --continue", { "build.gradle.kts": "" }],
    ["sh -c (cd api && go test ./...)", { "api/go.mod": "", "api/a_test.go": "" }],
    [
      "sh -c failed=0; npm test || failed=1; go test ./... || failed=1; exit $failed",
      { ...GO, "package.json": scripts({ test: "jest" }) },
    ],
    ["npm test", { ...GO, "package.json": scripts({ test: "go test ./..." }) }],
    [undefined, { "package.json": "{}", "go.mod": "", "README.md": "" }],
  ])("finds %s", async (command, files) => {
    expect((await detectTestCommand(treeOf(files)))?.command.join(" ")).toBe(command);
  });
});

describe("the harness", () => {
  const base = {
    "package.json": scripts({ test: "npm run unit", unit: "cross-env A=1 sh scripts/ci.sh", watch: "jest --watch" }),
    "scripts/ci.sh": '# not ok to skip\ncd "$(dirname "$0")/.." && make suite > out.log\n',
    Makefile: "FLAGS = -q\nsuite:\n\tpytest $(FLAGS) app.py\ndocs:\n\tsphinx\n",
    "app.py": "if not ok: pass",
    "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-q'\n\n[tool.ruff]\n",
    "setup.cfg": "[tool:pytest]\naddopts =\n    -q\n    -k a\n[flake8]\nmax = 1\n",
    "tox.ini": "[tox]\nenvlist = py311\n",
    "Cargo.toml": "[package]\nversion = '1'\n",
    "pom.xml": "<project><version>1</version><properties></properties></project>",
    "build.gradle": "version = '1'\ntest {\n}\n",
    "go.mod": "module a\n",
  };
  const differs = async (path, from, to) => {
    const harness = await harnessOf(treeOf(base), ["npm", "test"]);
    expect(base[path]).toContain(from);
    return harness.partOf(path, base[path]) !== harness.partOf(path, base[path].replace(from, to));
  };

  it("follows scripts to a Makefile, and tells the code under test from what drives it", async () => {
    expect(await harnessOf(treeOf(base), ["npm", "test"])).toMatchObject({
      drivers: ["Makefile", "scripts/ci.sh"],
      runners: ["pytest"],
    });
  });

  it.each([
    ["package.json", "A=1", "A=2"],
    ["package.json", '"watch"', '"pretest"'],
    ["scripts/ci.sh", "suite", "suite || true"],
    ["Makefile", "-q", "-k nothing"],
    ["Makefile", "\tpytest", "\t-pytest"],
    ["pyproject.toml", "-q", "-x"],
    ["setup.cfg", "-k a", "-k b"],
    ["tox.ini", "[tox]", "[pytest]\naddopts = -x\n[tox]"],
    ["Cargo.toml", "version = '1'", "autotests = false"],
    ["pom.xml", "<properties>", "<properties><skipTests>true</skipTests>"],
    ["build.gradle", "test {", "test {\n  ignoreFailures = true"],
    ["go.mod", "a\n", "a\nignore ./slow\n"],
  ])("sees in %s that %j became %j", async (...edit) => {
    expect(await differs(...edit)).toBe(true);
  });

  it.each([
    ["package.json", '"watch":"jest --watch"', '"deploy":"docker push app:latest"'],
    ["Makefile", "sphinx", "mkdocs"],
    ["app.py", "pass", "return"],
    ["pyproject.toml", "[tool.ruff]", "# lint\n[tool.ruff]"],
    ["pyproject.toml", "\n", "\r\n"],
    ["setup.cfg", "max = 1", "max = 2"],
    ["tox.ini", "py311", "py312"],
    ["Cargo.toml", "'1'", "'2'\n[[test]]\nname = 'more'"],
    ["pom.xml", ">1<", ">2<"],
    ["build.gradle", "'1'", "'2'"],
    ["go.mod", "a\n", "a\nrequire b v1.0.0\n"],
  ])("passes over %s where %j became %j", async (...edit) => {
    expect(await differs(...edit)).toBe(false);
  });

  it.each([
    ["sh tools/go.sh", "ruby suite.rb", true],
    ["node tools/go.js", 'spawnSync("node", ["--test"]);', true],
    ["node tools/go.js && mocha", "console.log(1);", false],
  ])("takes the script of %j, which holds %j, for a launcher: %s", async (test, text, isLauncher) => {
    const path = test.split(" ")[1];
    const { started } = await harnessOf(treeOf({ "package.json": scripts({ test }), [path]: text }), ["npm", "test"]);
    expect(started).toEqual(isLauncher ? [path] : []);
  });

  it("knows such files by name alone", () => {
    expect(
      ["a/pom.xml", "build.gradle", "Cargo.toml", "go.mod", "babel.config.js", "lib.js"].filter(isRunnerConfig),
    ).toHaveLength(5);
    expect(runnerSettings("package.json", scripts({ deploy: "push app:latest" }))).toBe(
      runnerSettings("package.json", "{}"),
    );
  });
});
