import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cli, figure, peakMiB, shell, time, writeFiles } from "../harness.mjs";

/** The full size takes several minutes. `BENCH_PREDICTIONS=200` is quicker. */
const LARGE = Number(process.env.BENCH_PREDICTIONS ?? 1000);
const SMALL = Math.min(100, LARGE / 2);

/** It computes for a moment, as a small project's suite does. */
const suite = (more) => `const test = require("node:test");
const assert = require("node:assert");
const { double } = require("../double.js");
test("two", () => {
  require("node:crypto").pbkdf2Sync("a", "b", Number(process.env.ROUNDS ?? 1), 32, "sha512");
  assert.equal(double(2), 4);
});
${more}`;
const code = (body) => `exports.double = (n) => ${body};\n`;

export default function (cwd) {
  const project = join(cwd, "project");
  const commit = (files) => {
    writeFiles(project, files);
    const script = "git init -q && git add . && git -c user.name=B -c user.email=b@example.com commit -qm Double";
    execFileSync("sh", ["-c", script], { cwd: project });
  };
  commit({ "double.js": code("n + 2"), "test/a.test.js": suite("") });
  commit({ "double.js": code("n * 2"), "test/a.test.js": suite('test("five", () => assert.equal(double(5), 10));\n') });
  const command = [process.execPath, "--test"];
  time({
    cwd,
    argv: cli(
      "task",
      "new",
      "--from-commit",
      "HEAD",
      "--dir",
      "project",
      "--root",
      "one",
      "--id",
      "t",
      "--",
      ...command,
    ),
  });
  const task = JSON.parse(readFileSync(join(cwd, "one/tasks/t/task.json"), "utf8"));

  /** Every patch differs, and every second one is wrong. */
  const grading = (count, env) => {
    const rows = Array.from({ length: count }, (_, index) => {
      const folder = join(cwd, `corpus-${count}/tasks/t${index}`);
      cpSync(join(cwd, "one/tasks/t"), folder, { recursive: true });
      writeFileSync(join(folder, "task.json"), JSON.stringify({ ...task, task_id: `t${index}` }));
      const body = `${index % 2 ? "4" : "n + n"} /* ${index} */`;
      const model_patch = `--- a/double.js\n+++ b/double.js\n@@ -1 +1 @@\n-${code("n + 2")}+${code(body)}`;
      return `${JSON.stringify({ instance_id: `t${index}`, model_patch })}\n`;
    });
    writeFiles(cwd, { [`${count}.jsonl`]: rows.join("") });
    rmSync(join(cwd, "receipts"), { recursive: true, force: true });
    return {
      cwd,
      env,
      exit: 1,
      argv: cli("task", "grade", "--root", `corpus-${count}`, "--predictions", `${count}.jsonl`),
    };
  };
  const measure = (count, env) => {
    const graded = grading(count, env);
    const began = performance.now();
    return { peak: peakMiB(graded), ms: performance.now() - began };
  };
  const inTurn = (count, env) =>
    time({ cwd: project, env, argv: shell(Array(count).fill(`"${process.execPath}" --test`).join(" && ")) });

  // Each grading has a fixed cost, which weighs most beside a short suite.
  for (const [count, suite, ROUNDS] of [
    [SMALL, "a short suite", "400000"],
    [SMALL / 5, "a longer suite", "4000000"],
  ]) {
    const [ours, theirs] = [measure(count, { ROUNDS }).ms, inTurn(count, { ROUNDS })];
    const detail = `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`;
    figure(`grade ${count} predictions / their runs of ${suite} in turn`, ours / theirs, "×", { atMost: 0.65, detail });
  }
  const [small, large] = [measure(SMALL), measure(LARGE)];
  const growth = `grade ${LARGE} predictions / ${SMALL}, with a suite that does nothing`;
  figure(`${growth}: time`, large.ms / small.ms, "×", {
    atMost: (11 * LARGE) / (10 * SMALL),
    detail: `${(small.ms / SMALL).toFixed(0)} ms each`,
  });
  figure(`${growth}: memory`, large.peak / small.peak, "×", {
    atMost: LARGE / SMALL,
    detail: `${large.peak.toFixed(0)} MiB`,
  });
}
