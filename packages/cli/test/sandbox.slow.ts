import { spawn } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import {
  cliPath,
  commit,
  counterfoil,
  describeTree,
  git,
  isRunning,
  lacks,
  lacksOverlay,
  MACHINES,
  sh,
  tempFolder,
  tempRepo,
  writeFiles,
} from "#support";

const codes = (list) => list.map(({ code }) => code);
const testOf = (body) =>
  `const fs = require("node:fs"), assert = require("node:assert"); require("node:test")("it", async () => { ${body} });`;

/** An installed package that finds the project by its own real path, as module-alias does. */
const ALIAS = 'module.exports = (name) => require(require("node:path").join(__dirname, "../..", name));';

describe.skipIf(lacksOverlay() || lacks("strace", "-o", "/dev/null", "true")).each(Object.keys(MACHINES))(
  "under %s",
  (machine) => {
    const kind = machine.split(" ")[0];
    const isMissing = kind === "bubblewrap" && lacks("bwrap", "--dev-bind", "/", "/", "true");
    const check = (cwd, args, env) =>
      counterfoil(["check", "--json", "--out", tempFolder(), ...args, "--", "node", "--test"], {
        cwd,
        env,
        behind: MACHINES[machine],
      }).json;

    it.skipIf(isMissing || lacks("yarn", "--version"))("finds the packages of Yarn's Plug'n'Play", () => {
      const manifest = (more) => JSON.stringify({ version: "1.0.0", ...more });
      // A package with a peer is found by a virtual path.
      const packages = tempFolder({
        "one/package/package.json": manifest({ name: "one" }),
        "one/package/index.js": "module.exports = 1;",
        "two/package/package.json": manifest({ name: "two", peerDependencies: { one: "*" } }),
        "two/package/index.js": 'module.exports = require("one") + 1;',
      });
      const cwd = tempRepo({
        ".gitignore": ".yarn\n.pnp.*\n",
        "yarn.lock": "",
        "package.json": manifest({ name: "app", dependencies: { one: "file:./one.tgz", two: "file:./two.tgz" } }),
        "a.test.js": testOf('assert.equal(require("one") + require("two"), 3);'),
      });
      const env = { YARN_GLOBAL_FOLDER: tempFolder(), YARN_ENABLE_TELEMETRY: "0", YARN_ENABLE_NETWORK: "0" };
      const variables = Object.entries(env).map(([name, value]) => `${name}='${value}'`);
      sh(cwd, `for name in one two; do tar -czf $name.tgz -C '${packages}'/$name package; done`);
      sh(cwd, `${variables.join(" ")} yarn install --no-immutable`);
      commit(cwd);
      writeFiles(cwd, { "notes.md": "" });
      const args = ["check", "--json", "--out", tempFolder(), "--", "yarn", "node", "--test"];
      const { json } = counterfoil(args, { cwd, env, behind: MACHINES[machine] });
      expect([json.extensions.sandbox, json.status, json.runs.at(-1).counts.passed]).toEqual([kind, "pass", 1]);
    });

    it.skipIf(isMissing)("runs the tree's code over the user's ignored files, and harms none", () => {
      const home = tempFolder({ precious: "1" });
      const vandal = `for (const path of [process.env.HOME + "/precious", process.env.PROJECT + "/.env", "node_modules/alias"])
      try { fs.rmSync(path, { recursive: true }); } catch {}`;
      const cwd = tempRepo({
        ".gitignore": "node_modules\n.env\n",
        "value.js": "module.exports = 1;",
        "a.test.js": testOf(`const value = require("alias")("value.js"), want = fs.readFileSync(".env", "utf8");
        ${vandal}; assert.equal(value, want); assert.equal(require(process.env.PROJECT + "/value.js"), want);`),
      });
      writeFiles(cwd, { ".env": "1", "node_modules/alias/index.js": ALIAS });
      git(cwd, "switch", "-qc", "bad");
      commit(cwd, { "value.js": "module.exports = 2;" });
      git(cwd, "switch", "-q", "main");
      const before = describeTree(cwd);

      const receipt = check(cwd, ["--head", "bad"], { HOME: home, PROJECT: cwd });
      expect([receipt.extensions.sandbox, receipt.tests.broken]).toEqual([kind, ["a.test.js::it"]]);
      expect(describeTree(cwd)).toEqual(before);
      expect(existsSync(join(home, "precious"))).toBe(kind !== "none");
      expect(codes(receipt.limitations).filter((code) => /^(unconfined|ran_in_copy)$/.test(code))).toEqual([
        ...(kind === "none" ? ["unconfined"] : []),
        ...(kind === "overlay" ? [] : ["ran_in_copy"]),
      ]);
    });

    it.skipIf(isMissing)("keeps what a setup command installs from the user, and opens only --allow-write", () => {
      const [open, store] = [tempFolder(), tempFolder({ "one/index.js": "module.exports = 0;" })];
      const cwd = tempRepo({
        ".gitignore": "node_modules\n",
        "a.test.js": testOf(
          `assert.equal(require("one"), 1); fs.writeFileSync("${open}/mark", ""); fs.writeFileSync("/dev/null", "");`,
        ),
      });
      symlinkSync(store, join(cwd, "node_modules"));
      writeFiles(cwd, { "new.js": "" });
      const before = describeTree(store);
      const receipt = check(cwd, [
        "--setup",
        "echo 'module.exports = 1;' > node_modules/one/index.js; echo > /dev/stderr",
        "--allow-write",
        open,
      ]);
      expect([receipt.status, existsSync(join(open, "mark")), describeTree(store)]).toEqual(["pass", true, before]);
    });

    it.skipIf(isMissing)("leaves no process when it is killed", async () => {
      const seconds = `99.${process.pid}${machine.length}`;
      const cwd = tempRepo({ "run.sh": `setsid sleep ${seconds} & sleep 1${seconds}` });
      writeFiles(cwd, { "new.js": "" });
      // The shell gives its own id to the CLI.
      const words = [...MACHINES[machine], "sh", "-c", 'echo $$; exec "$@"', "sh", process.execPath, cliPath];
      const child = spawn(words[0], [...words.slice(1), "check", "--", "sh", "run.sh"], {
        cwd,
        env: { ...process.env, TMPDIR: tempFolder() },
      });
      const pid = await new Promise((resolve) => child.stdout.once("data", (text) => resolve(Number(text))));
      await vi.waitUntil(() => isRunning(`sleep ${seconds}`), 60_000);
      process.kill(pid, "SIGKILL");
      await vi.waitUntil(() => !isRunning(seconds), 30_000);
    });
  },
);

it.skipIf(lacks("strace", "-o", "/dev/null", "true"))(
  "refuses --confine on a machine with no sandbox, and says what to install",
  () => {
    const cwd = tempRepo({ a: "" });
    writeFiles(cwd, { a: "new" });
    const { status, stderr } = counterfoil(["check", "--confine", "--", "true"], { cwd, behind: MACHINES.none });
    expect([status, stderr]).toEqual([5, expect.stringContaining("install util-linux")]);
  },
);

describe("a change that the tests never ran is no pass", () => {
  const warnings = (cwd, ...args) =>
    counterfoil(["check", "--json", "--out", tempFolder(), ...args], { cwd })
      .json.findings.filter(({ severity }) => severity !== "info")
      .map(({ code, path }) => `${code} ${path}`);

  it.each([
    [
      "a CommonJS bundle",
      "dist/index.cjs",
      'require("./dist/index.cjs")',
      "exports.fee = function fee() { return 1; };",
    ],
    ["an ES module", "dist/fee.mjs", '(await import("./dist/fee.mjs"))', "export function fee() { return 1; }"],
    [
      "an installed copy",
      "node_modules/shop/index.js",
      'require("shop")',
      "exports.fee = function fee() { return 1; };",
    ],
  ])("where they load %s that nothing builds", (_, built, load, code) => {
    const cwd = tempRepo({
      ".gitignore": "dist\nnode_modules\n",
      "package.json": '{"name": "shop"}',
      "src/fee.js": code,
      "a.test.js": testOf(`assert.ok(${load}.fee());`),
    });
    writeFiles(cwd, { [built]: code, "src/fee.js": code.replace("1", "2") });
    expect(warnings(cwd, "--", "node", "--test")).toEqual(["change_not_run src/fee.js"]);
    expect(warnings(cwd, "--setup", `cp src/fee.js ${built}`, "--", "node", "--test")).toEqual([]);
    expect(warnings(cwd, "--", "sh", "-c", `cp src/fee.js ${built} && node --test`)).toEqual([]);
  });

  it("but generated code beside an untested file is no stand-in", () => {
    const cwd = tempRepo({
      ".gitignore": "generated\n",
      "src/used.js": 'exports.n = require("../generated/client.js");',
      "src/other.js": "exports.other = function other() { return 1; };",
      "a.test.js": testOf('assert.ok(require("./src/used.js").n);'),
    });
    writeFiles(cwd, {
      "generated/client.js": "module.exports = 1;",
      "src/other.js": "exports.other = function other() { return 2; };",
    });
    expect(warnings(cwd, "--", "node", "--test")).toEqual([]);
  });

  it.skipIf(lacks("python3", "-V"))("where Python imports an installed copy", () => {
    const test =
      "import unittest, shop.fee\nclass T(unittest.TestCase):\n    def test_fee(self):\n        self.assertEqual(shop.fee.N, 1)\n";
    const cwd = tempRepo({ "src/shop/__init__.py": "", "src/shop/fee.py": "N = 1\n", "tests/test_fee.py": test });
    sh(
      cwd,
      "python3 -m venv --without-pip .venv; cp -r src/shop .venv/lib/*/site-packages; echo 'N = 2' > src/shop/fee.py",
    );
    expect(warnings(cwd, "--", "python", "-m", "unittest", "discover", "-s", "tests")).toEqual([
      "change_not_run src/shop/fee.py",
    ]);
  });

  it.skipIf(lacks("cc", "--version"))("where a script runs a program that nothing compiles", () => {
    const cwd = tempRepo({ ".gitignore": "bin\n", "main.c": "int main() { return 0; }\n" });
    mkdirSync(join(cwd, "bin"));
    sh(cwd, "cc -o bin/app main.c; echo '// edited' >> main.c");
    const tap = "bin/app && printf 'ok 1 runs\\n1..1\\n'";
    expect(warnings(cwd, "--", "sh", "-c", tap)).toEqual(["change_not_run main.c"]);
    expect(warnings(cwd, "--", "sh", "-c", `cc -o bin/app main.c && ${tap}`)).toEqual([]);
  });
});
