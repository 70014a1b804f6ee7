import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { lacks, tempRepo, writeFiles } from "#support";
import { check, checkEdits } from "./support.js";

const undecided = ({ findings }) => findings.filter(({ code }) => code === "test_undecided");
const subjects = (receipt) => undecided(receipt).map(({ test, path }) => test ?? path);
const suite = (...tests) =>
  `const test = require("node:test"), { equal } = require("node:assert");\n${tests.join("\n")}\n`;
const passing = (title) => `test("${title}", () => equal(require("node:path").basename("/a"), "a"));`;
const TOKEN = ["ghp_R7mK2xQ9vB4nT6yL1c", "W8zF3hJ5dS0aP7gE2u"].join("");

describe("a new test", () => {
  const command = ["node", "--test"];
  const skipping = (title, when) =>
    `test(${title}, (t) => { if (${when}) return t.skip(); equal(process.pid > 0, true); });`;
  const OLD = [passing("old"), skipping('"old skip"', "!process.env.NO_SUCH")];
  const withTests = (...tests) =>
    checkEdits({ "test/a.js": suite(...OLD) }, { "test/a.js": suite(...OLD, ...tests) }, { command });

  it("that skips itself is undecided, and an old one is not", async () => {
    expect(subjects(await withTests(skipping('"new"', "!process.env.SERVICE_URL")))).toEqual(["test/a.js::new"]);
  });

  it("that ran for one of its parameters did run", async () => {
    expect(subjects(await withTests(`for (const n of [1, 2]) ${skipping('"row " + n', "n === 2")}`))).toEqual([]);
  });
});

describe("where the command gives only an exit code", () => {
  const base = { "lib.js": "1;", "test/a.js": "check(1);\n", "test/rows.csv": "1\n", "test/README.md": "a" };
  it.each([
    ["the code changes", { "lib.js": "2;" }, []],
    ["only comments and notes change", { "test/a.js": "// why\ncheck( 1 );\n", "test/README.md": "b" }, []],
    ["a test is removed", { "test/a.js": null }, ["test/a.js"]],
    ["a test is added", { "test/b.js": "check(2);" }, ["test/b.js"]],
    ["a test's data changes", { "test/rows.csv": "" }, ["test/rows.csv"]],
  ])("and %s", async (_, edits, expected) => {
    const receipt = await checkEdits(base, edits, { command: ["true"], strict: true, mutate: 0 });
    expect([receipt.status, subjects(receipt)]).toEqual([expected.length > 0 ? "fail" : "pass", expected]);
  });

  it("a stored acceptance of no_test_report excuses no change to the tests", async () => {
    const config = { "counterfoil.json": '{"test": ["true"], "strict": true, "accept": ["no_test_report"]}' };
    expect((await checkEdits({ ...base, ...config }, { "test/a.js": null })).status).toBe("fail");
  });
});

describe("beside a runner that reports", () => {
  const base = {
    "a/package.json": "{}",
    "a/test/a.test.js": suite(passing("works"), 'require("./shared.js")(test);'),
    "a/test/shared.js": `module.exports = (test) => { test("shared", () => require("node:assert").ok(1)); };`,
    "a/test/helper.js": 'const assert = require("node:assert");\nexports.isOne = (n) => { assert.equal(n, 1); };',
    "a/test/smoke.js": 'require("node:assert").ok(1);',
    "a/test/fixtures/x.test.js": suite(passing("sample")),
    "a/e2e/page.spec.ts": 'test("loads", () => expect(page).toBe(1));',
    "b/package.json": "{}",
    "b/test/b.test.js": suite(passing("works")),
    "b/test/run.js": "check(1);",
    "spec/user_spec.rb": "it 'works'",
  };
  const edit = (path) => ({ [path]: base[path].replace(/1|"a"|works/, "(2)") });
  it.each([
    ["a shared suite that is reported under another file", edit("a/test/shared.js"), false],
    ["a helper", edit("a/test/helper.js"), false],
    ["a fixture that looks like a test", edit("a/test/fixtures/x.test.js"), false],
    ["a plain script of assertions", edit("a/test/smoke.js"), true],
    ["another runner's test", edit("a/e2e/page.spec.ts"), true],
    ["a silent package's test, though its title is reported elsewhere", { "b/test/b.test.js": null }, true],
    ["a silent package's script", edit("b/test/run.js"), true],
    ["a test in a language that no report covers", { "spec/user_spec.rb": null }, true],
  ])("%s", async (_, edits, isUndecided) => {
    const receipt = await checkEdits(base, edits, { command: ["node", "--test", "a/test/a.test.js"], mutate: 0 });
    expect(subjects(receipt)).toEqual(isUndecided ? Object.keys(edits) : []);
  });
});

it("an edit to a test is undecided in a language with no grammar, and an edit to its code is not", async () => {
  const base = { "src/A.kt": "1", "src/test/ATest.kt": "assertEquals(1, a());", tap: "1..1\nok 1 a\n" };
  const after = async (edits) => subjects(await checkEdits(base, edits, { command: ["cat", "tap"] }));
  expect(await after({ "src/A.kt": "2", "src/test/BTest.kt": "new" })).toEqual([]);
  expect(await after({ "src/test/ATest.kt": "a();" })).toEqual(["src/test/ATest.kt"]);
});

describe("a changed file", () => {
  const GENERIC = "package a\n\nfunc (s S) Map[T any](a T) T {\n\treturn a\n}\n\nfunc one() int {\n\treturn 1\n}\n";
  const LONG = "const a = 1;\n".repeat(160_000);
  it.each([
    ["in a function that the grammar loses", "a.go", GENERIC, GENERIC.replace("return a", "return b"), true],
    ["by removing a line there", "a.go", GENERIC, GENERIC.replace("\treturn a\n", ""), true],
    ["away from such a function", "a.go", GENERIC, GENERIC.replace("return 1", "return 2"), false],
    ["on a line where the grammar misses one word", "a.ts", "", 'export type * from "b";\n', false],
    ["with Flow's types", "a.js", "", "function f(a: number, b?: B): number {\n  return a + b;\n}\n", false],
    ["as test data that is meant to be broken", "test/fixtures/a.py", "", "def f(a:\n    return a\n", false],
    ["that is too long to parse", "a.js", LONG, `${LONG}b();\n`, true],
    ["that is too long and is generated", "a.js", "// @generated\n", `// @generated\n${LONG}`, false],
    ["that is large and binary", "a.bin", "", `\0${LONG}`, false],
  ])("%s", async (_, path, before, after, isUndecided) => {
    expect(subjects(await checkEdits({ [path]: before }, { [path]: after }))).toEqual(isUndecided ? [path] : []);
  });

  it("is searched for secrets however large it is, at the right line", async () => {
    const rows = "insert into t values (1);\n".repeat(50_000);
    const { findings } = await checkEdits({ "a.sql": rows + rows }, { "a.sql": `${rows}-- ${TOKEN}\n${rows}` });
    expect(findings).toMatchObject([{ code: "secret_added", path: "a.sql", line: 50_001 }]);
  });

  it("is read though its name is not UTF-8", async () => {
    const dir = tempRepo({ a: "" });
    writeFileSync(Buffer.from(`${dir}/cl\xe9.txt`, "latin1"), TOKEN);
    expect((await check(dir)).findings).toMatchObject([{ code: "secret_added" }]);
  });
});

describe("a changed dependency", () => {
  const json = JSON.stringify;
  const manifest = (dependencies, more) => ({ "package.json": json({ dependencies, ...more }) });
  const installed = (name, version, dependencies, at = "node_modules") => ({
    [`${at}/${name}/package.json`]: json({ name, version, dependencies }),
  });
  async function mismatches(base, edits, onDisk, options) {
    const dir = tempRepo({ ".gitignore": "node_modules\n.venv\n.pnp.cjs\n", tap: "1..1\nok 1 a\n", ...base });
    writeFiles(dir, edits);
    if (typeof onDisk === "function") onDisk(dir);
    else writeFiles(dir, onDisk);
    const receipt = await check(dir, { command: ["cat", "tap"], ...options });
    return undecided(receipt).map(({ message }) => message.replace(/\. So .*/, ""));
  }
  const PAD = manifest({ pad: "^1.0.0" });
  const PAD_1 = installed("pad", "1.2.0");

  it.each([
    ["is added", { pad: "^1.0.0", trim: "^2.0.0" }, PAD_1, "adds trim ^2.0.0, which is not installed"],
    ["is added and installed", { pad: "^1.0.0", trim: "^2.0.0" }, { ...PAD_1, ...installed("trim", "2.1.0") }],
    ["is raised", { pad: "^2.0.0" }, PAD_1, "asks for pad ^2.0.0, and 1.2.0 is installed"],
    ["is raised to what is installed", { pad: "~1.2.0" }, PAD_1],
    ["becomes an alias", { pad: "npm:other@^3" }, PAD_1, "asks for pad npm:other@^3, and 1.2.0 is installed"],
    ["is dropped", {}, PAD_1, "drops pad, which is still installed"],
    ["is dropped and removed", {}, {}],
    ["is dropped, and stays for another", { trim: "*" }, { ...PAD_1, ...installed("trim", "2.1.0", { pad: "1" }) }],
  ])("of Node that %s", async (_, dependencies, onDisk, expected) => {
    expect(await mismatches(PAD, manifest(dependencies), onDisk)).toEqual(expected ? [`package.json ${expected}`] : []);
  });

  it("is no matter if it is optional, or for a folder that the tests do without", async () => {
    const docs = (dependencies) => ({ "docs/package.json": json({ dependencies }) });
    const edits = {
      ...manifest({ pad: "^1.0.0" }, { optionalDependencies: { mac: "1" } }),
      ...docs({ a: "2", b: "1" }),
    };
    expect(await mismatches({ ...PAD, ...docs({ a: "1" }) }, edits, PAD_1)).toEqual([]);
  });

  it.skipIf(lacks("make", "--version"))(
    "is no matter where the setup installs, and is where it only builds",
    async () => {
      const base = { ...PAD, Makefile: "deps:\n\t@true || npm ci\nbuild:\n\t@true\n" };
      const under = (setup) => mismatches(base, manifest({ pad: "^2.0.0" }), PAD_1, { setup });
      expect([(await under("make deps")).length, (await under("make build")).length]).toEqual([0, 1]);
    },
  );

  const LOCKS = {
    "package-lock.json": (v) => json({ packages: { "": { version: v }, "node_modules/deep": { version: v } } }),
    "npm-shrinkwrap.json": (v) => json({ dependencies: { pad: { dependencies: { deep: { version: v } } } } }),
    "pnpm-lock.yaml": (v) => `lockfileVersion: '9.0'\npackages:\n  deep@${v}(peer@1.0.0):\n    resolution: {}\n`,
    "yarn.lock": (v) => `# yarn lockfile v1\n\n"deep@^1.0.0", deep@1:\n  version "${v}"\n`,
    "bun.lock": (v) => `{"packages": {"deep": ["deep@${v}", ""],},}`,
  };
  it.each(Object.entries(LOCKS))("of a dependency, in %s", async (path, lock) => {
    const asByPnpm = (version) => (dir) => {
      const store = "node_modules/.pnpm";
      writeFiles(dir, {
        ...installed("pad", "1.2.0", { deep: "1" }, `${store}/pad/node_modules`),
        ...installed("deep", version, {}, `${store}/pad/node_modules`),
        ...installed("deep", "1.0.0", {}, `${store}/orphan/node_modules`),
      });
      symlinkSync(".pnpm/pad/node_modules/pad", join(dir, "node_modules/pad"));
    };
    const over = (version) =>
      mismatches({ ...PAD, [path]: lock("1.0.0") }, { [path]: lock("1.1.0") }, asByPnpm(version));
    expect(await over("1.0.0")).toEqual([`${path} pins deep at 1.1.0, and 1.0.0 is installed`]);
    expect(await over("1.1.0")).toEqual([]);
  });

  it("under Plug'n'Play", async () => {
    const lock = (v) => ({
      "yarn.lock": `__metadata:\n  version: 8\n"pad@npm:^1.0.0":\n  resolution: "pad@npm:${v}"\n`,
    });
    const over = (v) =>
      mismatches({ ...PAD, ...lock("1.0.0") }, lock("1.1.0"), { ".pnp.cjs": `// ["pad", "npm:${v}"]` });
    expect([(await over("1.0.0")).length, (await over("1.1.0")).length]).toEqual([1, 0]);
  });

  const venv = (dir) => {
    const site = ".venv/lib/python3.12/site-packages";
    mkdirSync(join(dir, site), { recursive: true });
    writeFiles(dir, {
      ".venv/pyvenv.cfg": "",
      [`${site}/Py_Pad-1.2.dist-info/METADATA`]: "Requires-Dist: six\nRequires-Dist: lone ; extra == 'more'\n",
      [`${site}/six-1.16.0.dist-info/METADATA`]: "",
      [`${site}/lone-3.0.dist-info/METADATA`]: "",
    });
  };
  const project = (list, more = "") => `[project]\ndependencies = [${list}]\n${more}`;
  const poetry = (spec) => `[tool.poetry.dependencies]\npython = "^3.12"\npy-pad = ${spec}\n`;
  const uv = (version) => `[[package]]\nname = "py-pad"\nversion = "${version}"\n`;
  const docs = (list) => `[dependency-groups]\ndocs = [${list}]\n`;
  it.each([
    ["requirements.txt", "py.pad>=1\r\n", "py.pad>=1.2,<2  # why\r\n-r more.txt\r\n"],
    [
      "requirements.txt",
      "py.pad>=1\n",
      "py.pad[x]==2.0 \\\n  --hash=sha256:0\n",
      "asks for py.pad ==2.0, and 1.2 is installed",
    ],
    ["dev-requirements.txt", "py-pad\n", "py-pad\nnew\n", "adds new, which is not installed"],
    ["requirements.txt", "py-pad\n", 'py-pad\nwin; os_name == "nt"\n'],
    ["pyproject.toml", project('"py-pad", "six", "lone"'), project('"py-pad"'), "drops lone, which is still installed"],
    ["pyproject.toml", project("", docs('"sphinx<7"')), project("", docs('"sphinx<8", "furo"'))],
    ["pyproject.toml", poetry('"^1.0"'), poetry('{ version = "^1.2" }')],
    ["pyproject.toml", poetry('"^1.0"'), poetry('"^2.0"'), "asks for py-pad ^2.0, and 1.2 is installed"],
    [
      "setup.cfg",
      "[options]\ninstall_requires =\n  py-pad\n",
      "[options]\ninstall_requires =\n  py-pad>=1.3\n",
      "asks for py-pad >=1.3, and 1.2 is installed",
    ],
    [
      "Pipfile",
      '[packages]\npy-pad = "*"\n',
      '[packages]\npy-pad = "<1"\n',
      "asks for py-pad <1, and 1.2 is installed",
    ],
    ["uv.lock", uv("1.2"), uv("1.3"), "pins py-pad at 1.3, and 1.2 is installed"],
    ["poetry.lock", uv("1.1"), uv("1.2")],
  ])("of Python, in %s (%#)", async (path, before, after, expected) => {
    expect(await mismatches({ [path]: before }, { [path]: after }, venv)).toEqual(
      expected ? [`${path} ${expected}`] : [],
    );
  });
});
