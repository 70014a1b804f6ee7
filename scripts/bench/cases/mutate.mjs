import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../../lib/workspace.mjs";
import { cli, figure, medians, shell, time, writeFiles } from "../harness.mjs";

const COMMIT = "git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm base";
const STRYKER = "@stryker-mutator/core@9.0.1 @stryker-mutator/vitest-runner@9.0.1 vitest@3.2.4";
const MODULES = 10;

const source = (name) => `export function ${name}(grams, express) {
  if (grams <= 0) throw new RangeError("no weight");
  const base = grams < 500 ? 399 : 399 + Math.ceil((grams - 500) / 250) * 50;
  return express && grams < 2000 ? base * 2 : base;
}
`;

const tests = (runner, name) => `import assert from "node:assert/strict";
import { test } from "${runner}";
import { ${name} } from "../src/${name}.js";

test("prices", () => assert.deepEqual([${name}(100), ${name}(900), ${name}(900, true)], [399, 499, 998]));
test("refuses", () => assert.throws(() => ${name}(0), /no weight/));
`;

const moduleOf = (runner, name) => ({
  [`src/${name}.js`]: source(name),
  [`test/${name}.test.js`]: tests(runner, name),
});

/** One new module beside ten old ones. Each tool plants its own mutants in it, and each whole run is divided by its count. */
function compareOn(cwd, { runner, command, stryker }) {
  const settings = {
    ...stryker,
    mutate: ["src/added.js"],
    reporters: ["json"],
    jsonReporter: { fileName: "../stryker.json" },
  };
  writeFiles(cwd, {
    "package.json": '{ "type": "module" }',
    "stryker.conf.json": JSON.stringify(settings),
    ".gitignore": "node_modules\n",
  });
  for (let at = 0; at < MODULES; at++) writeFiles(cwd, moduleOf(runner, `old${at}`));
  time({ argv: shell(`npm install --no-audit --no-fund ${STRYKER} && git init -q -b main && ${COMMIT}`), cwd });
  writeFiles(cwd, moduleOf(runner, "added"));

  const out = join(cwd, "../receipts");
  const ours = {
    argv: cli("check", "--base", "main", "--mutate", "600", "--out", out, "--", ...command),
    cwd,
    before: () => rmSync(out, { recursive: true, force: true }),
  };
  const [ourTime, theirTime] = medians([ours, { argv: ["node_modules/.bin/stryker", "run"], cwd }], 3);
  const { tried } = readJson(
    join(
      out,
      readdirSync(out).find((name) => name.endsWith(".json")),
    ),
  ).extensions.experiments;
  const mutants = readJson(join(cwd, "../stryker.json")).files["src/added.js"].mutants.length;
  const [ourEach, theirEach] = [ourTime / tried, theirTime / mutants];
  const detail = `${ourEach.toFixed(0)} ms for each of ${tried}, against ${theirEach.toFixed(0)} ms for each of ${mutants}`;
  figure(`check --mutate with ${runner} / StrykerJS, for each mutant`, ourEach / theirEach, "×", { atMost: 1, detail });
}

export default function (scratch) {
  const command = ["node", "--test"];
  compareOn(join(scratch, "node"), {
    runner: "node:test",
    command,
    stryker: { commandRunner: { command: command.join(" ") } },
  });
  compareOn(join(scratch, "vitest"), {
    runner: "vitest",
    command: ["node_modules/.bin/vitest", "run"],
    stryker: { testRunner: "vitest" },
  });
}
