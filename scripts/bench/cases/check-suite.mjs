import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cli, figure, shell, time, writeFiles } from "../harness.mjs";

const [FILES, TESTS_PER_FILE] = [20, 10];

/** Each test takes a tenth of a second, and leaves one byte in the tally. */
const test = (title, n) => `test("${title}", async () => {
  appendFileSync(process.env.TALLY, ".");
  await setTimeout(92);
  equal(double(${n}), ${2 * n});
});`;

const testFile = (tests) => `import { equal } from "node:assert";
import { appendFileSync } from "node:fs";
import test from "node:test";
import { setTimeout } from "node:timers/promises";
import { double } from "../lib.mjs";
${tests.join("\n")}`;

export default function (scratch) {
  const [cwd, tally] = [join(scratch, "project"), join(scratch, "tally")];
  const steady = Array.from({ length: TESTS_PER_FILE }, (_, at) => test(`case ${at}`, 2));
  writeFiles(cwd, {
    "package.json": '{"scripts": {"test": "node --test --test-concurrency=1"}}',
    "lib.mjs": "export const double = (n) => n * n;\n",
    ...Object.fromEntries(Array.from({ length: FILES }, (_, at) => [`test/${at}.test.mjs`, testFile(steady)])),
  });
  time({
    argv: shell(
      "git init -q -b main && git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm start",
    ),
    cwd,
  });
  writeFiles(cwd, {
    "lib.mjs": "export const double = (n) => n + n;\n",
    "test/0.test.mjs": testFile([...steady, test("three", 3)]),
  });

  /** The environment is part of the cache's key, so all runs share one tally. */
  const measure = (argv) => {
    writeFileSync(tally, "");
    return { ms: time({ argv, cwd, env: { TALLY: tally } }), tests: statSync(tally).size };
  };
  const check = cli("check", "--require-fix", "--allow-write", tally, "--out", "../receipts");
  const [plain, first, again] = [["npm", "test"], check, check].map(measure);
  const detail = (ours) => `${ours.ms.toFixed(0)} ms against ${plain.ms.toFixed(0)} ms`;
  figure("check of a fix, on a suite of 20 seconds / the test command", first.ms / plain.ms, "×", {
    atMost: 2.4,
    detail: detail(first),
  });
  figure("the same, with the base cached", again.ms / plain.ms, "×", { atMost: 1.4, detail: detail(again) });
  figure("tests that the first check executes / the suite's", first.tests / plain.tests, "×", { atMost: 2.25 });
  figure("the same, with the base cached", again.tests / plain.tests, "×", { atMost: 1.25 });
}
