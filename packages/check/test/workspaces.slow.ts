// A workspace of three built packages. `till` depends on `core`, and `other` on nothing.
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lastingFolder, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check, listed } from "./support.js";

const testOf = (title, condition) =>
  `require("node:test")("${title}", () => require("node:assert").ok(${condition}));\n`;

async function checkWorkspace(edits, base = {}) {
  const log = join(lastingFolder(), `steps-${process.hrtime.bigint()}`);
  const member = (name, code, dependencies = {}) => ({
    [`packages/${name}/package.json`]: JSON.stringify({
      name,
      main: "dist.js",
      dependencies,
      scripts: {
        build: `echo build ${name} >> ${log}; cp code.js dist.js`,
        test: `echo test ${name} >> ${log}; node --test`,
      },
    }),
    [`packages/${name}/code.js`]: code,
    [`packages/${name}/a.test.js`]: testOf("is one", 'require("./dist.js").one === 1'),
  });
  const dir = tempRepo({
    ".gitignore": "node_modules\ndist.js\n",
    "package.json": "{}",
    "pnpm-workspace.yaml": "packages:\n  - ./packages/*\n",
    ...member("core", "exports.one = 1;"),
    ...member("till", 'exports.one = require("core").one;', { core: "workspace:*" }),
    ...member("other", "exports.one = 1;"),
    ...base,
  });
  mkdirSync(join(installRunners(dir), "packages/till/node_modules"));
  symlinkSync("../../core", join(dir, "packages/till/node_modules/core"));
  for (const [path, text] of Object.entries(edits)) text ? writeFiles(dir, { [path]: text }) : rmSync(join(dir, path));
  const pnpm = ["node_modules/.bin/pnpm", "-r"];
  const receipt = await check(dir, { command: [...pnpm, "test"], setup: `${pnpm.join(" ")} build` });
  const steps = readFileSync(log, "utf8").split("\n");
  return { receipt, count: (step) => steps.filter((each) => each === step).length };
}

test("a package that the change cannot affect is built and tested once", async () => {
  const { receipt, count } = await checkWorkspace({
    "packages/till/code.js": 'exports.one = require("core").one;\nexports.two = 2;',
    "packages/till/b.test.js": testOf("is two", 'require("./dist.js").two === 2'),
  });
  expect([receipt.status, listed(receipt).fixed]).toEqual(["pass", ["packages/till/b.test.js::is two"]]);
  expect(["build other", "test other", "test core"].map(count)).toEqual([1, 1, 1]);
  expect(receipt.limitations.map(({ code }) => code)).toContain("packages_unaffected");
});

test("a test that is removed from an affected package is missed", async () => {
  const { receipt } = await checkWorkspace({ "packages/till/a.test.js": null });
  expect(listed(receipt)).toEqual({ vanished: ["packages/till/a.test.js::is one"] });
});

test("a dependency that no manifest declares hides no break", async () => {
  const { receipt } = await checkWorkspace(
    { "packages/other/data.json": "2" },
    {
      "packages/other/data.json": "1",
      "packages/core/b.test.js": testOf("reads", 'require("../other/data.json") === 1'),
    },
  );
  expect(listed(receipt)).toEqual({ broken: ["packages/core/b.test.js::reads"] });
});

test("pnpm goes on past a package that fails", async () => {
  const { receipt } = await checkWorkspace({ "packages/core/code.js": "exports.one = 2;" });
  expect(listed(receipt)).toEqual({ broken: ["packages/core/a.test.js::is one", "packages/till/a.test.js::is one"] });
});

test.each([
  [["test"]],
  [["run", "test", "-r"]],
  [["run", "outer"]],
  [["-r", "test"]],
  [["--filter", "one", "run", "outer"]],
])("a script that fails under pnpm %j fails the check, though it names no test", async (words) => {
  const manifest = (name) => JSON.stringify({ name, scripts: { test: "sh ./verdict", outer: "pnpm run test" } });
  const dir = tempRepo({
    ".gitignore": "node_modules\n",
    "pnpm-workspace.yaml": "packages:\n  - one\n",
    ...{ "package.json": manifest("top"), "one/package.json": manifest("one") },
    ...{ verdict: "sh one/verdict", "one/verdict": "exit $(cat $(dirname $0)/code)", "one/code": "0" },
  });
  writeFiles(installRunners(dir), { "one/code": "1" });
  const { status, runs } = await check(dir, { command: ["node_modules/.bin/pnpm", ...words] });
  expect([status, runs[0].exit_code, runs.at(-1).exit_code]).toEqual(["fail", 0, 1]);
});
