import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cli, figure, medians, shell, time, writeFiles } from "../harness.mjs";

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

  const task = (argv, name, before = () => {}) => ({
    argv,
    cwd,
    env: { TALLY: `${tally}-${name}` },
    before() {
      before();
      writeFileSync(`${tally}-${name}`, "");
    },
  });
  const check = cli("check", "--require-fix", "--out", "../receipts");
  const forget = () => rmSync(join(process.env.XDG_CACHE_HOME, "counterfoil"), { recursive: true, force: true });
  const [plain, first, again] = medians(
    [task(["npm", "test"], "plain"), task(check, "first", forget), task(check, "again")],
    1,
  );
  const executed = (name) => statSync(`${tally}-${name}`).size / statSync(`${tally}-plain`).size;
  const detail = (ours) => `${ours.toFixed(0)} ms against ${plain.toFixed(0)} ms`;
  figure("check of a fix, on a suite of 20 seconds / the test command", first / plain, "×", {
    atMost: 2.4,
    detail: detail(first),
  });
  figure("the same, with the base cached", again / plain, "×", { atMost: 1.4, detail: detail(again) });
  figure("tests that the first check executes / the suite's", executed("first"), "×", { atMost: 2.25 });
  figure("the same, with the base cached", executed("again"), "×", { atMost: 1.25 });
}
