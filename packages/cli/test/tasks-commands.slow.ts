import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { cliPath, counterfoil, isRunning, lacks, repoRoot, sh, tempFolder, writeFiles } from "#support";
import { driverOf, limitTask, writeDriverCorpus } from "../../../scripts/lib/driver-corpus.mjs";

const { checks } = limitTask(false);

it.skipIf(lacks("/usr/bin/python3", "-c", "import pytest"))(
  "qualifies all of the example corpus but its unsound task",
  () => {
    const cwd = tempFolder();
    cpSync(join(repoRoot, "examples/corpus"), join(cwd, "corpus"), { recursive: true });
    const run = (...args) => counterfoil(args, { cwd, env: { PATH: `${cwd}/bin:${process.env.PATH}` } });
    sh(cwd, "mkdir bin; ln -s /usr/bin/python3 bin; sh corpus/make-repository.sh");
    const { status, json } = run("qualify", "--root", "corpus", "--all", "--out", "out", "--repeat", "1", "--json");
    expect(status).toBe(1);
    expect(json.tasks).toHaveLength(5);
    expect(json.tasks.filter(({ qualified }) => !qualified)).toMatchObject([
      { task_id: "unsound-greet", findings: [{ code: "cheat_passed" }] },
    ]);
    expect(run("verify", "out", "receipts", "--against", "corpus").status).toBe(0);
    sh(cwd, "echo >> corpus/tasks/trim-slug/task.md");
    expect(run("verify", "out/trim-slug.json", "--against", "corpus").status).toBe(3);
  },
);

it("keeps a failure beside a later pass, and reports what changed between attempts", () => {
  const cwd = tempFolder({ mood: "fail" });
  const mood = `const mood = (await import("node:fs")).readFileSync("${cwd}/mood", "utf8");`;
  const driver = driverOf(
    `${checks}\n${mood}\nresults[1] = { ...check("has-default", mood !== "fail"), message: mood };`,
  );
  const qualify = (text, task = {}) => {
    writeFiles(cwd, { mood: text });
    writeDriverCorpus(join(cwd, "corpus"), { t: { driver, ...task } });
    return counterfoil(["qualify", "--root", "corpus", "--task", "t", "--out", "t.json", "--jobs", "4"], { cwd })
      .status;
  };
  expect([qualify("fail"), qualify("one"), qualify("two"), qualify("two", { prompt: "Other words.\n" })]).toEqual([
    1, 0, 0, 0,
  ]);
  expect(JSON.parse(readFileSync(join(cwd, "t.json"), "utf8")).qualified).toBe(true);
  const { status, json } = counterfoil(["report", "receipts", "--json"], { cwd });
  expect(status).toBe(1);
  expect(json.tasks[0].entries.map(({ detail }) => detail.split("before: ")[1])).toEqual([
    undefined,
    expect.stringMatching(/^same inputs, outcome changed \(verdict fail to pass/),
    "same inputs, same outcome, only a result hash differs",
    "inputs changed (manifest, prompt), same outcome",
  ]);
});

it("keeps its finished receipts when interrupted, and leaves no workspace or process", async () => {
  const [cwd, TMPDIR] = [tempFolder(), tempFolder()];
  const wait = `sleep 60.${process.pid}`;
  const hang = `(await import("node:child_process")).execSync("${wait}");`;
  writeDriverCorpus(join(cwd, "corpus"), { a: {}, b: { driver: driverOf(hang) }, c: {} });
  const args = [cliPath, "qualify", "--root", "corpus", "--all", "--out", "out", "--jobs", "1"];
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, TMPDIR }, stdio: "ignore" });
  await vi.waitUntil(() => isRunning(wait), 30_000);
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect([readdirSync(join(cwd, "out")), readdirSync(TMPDIR), isRunning(wait)]).toEqual([["a.json"], [], false]);
  expect(counterfoil(["verify", "receipts"], { cwd }).stdout).toContain("[PASS] 1 receipt(s)");
});

it.each([
  [2, "qualify --root corpus", "--task ID or --all"],
  [2, "qualify --root corpus --task firts", "did you mean first?"],
  [2, "qualify --root corpus --all --shard 0/2", "count from 1"],
  [0, "qualify --root corpus --all --out receipts", "1 of 1"],
  [5, "qualify --root nowhere --all", "no corpus"],
  [0, "corpus validate --root corpus", "1 valid"],
  [1, "corpus readiness --root corpus", "unmet task-count"],
])("exits with %i for %s", (exit, line, words) => {
  const cwd = tempFolder();
  writeDriverCorpus(join(cwd, "corpus"), { first: {} });
  const { status, stdout, stderr } = counterfoil(line.split(" "), { cwd });
  expect(stdout + stderr).toContain(words);
  expect(status).toBe(exit);
});

it.skipIf(lacks("actionlint", "--version"))("ships a matrix workflow that passes actionlint", () => {
  const lint = spawnSync("actionlint", [join(repoRoot, "examples/github/qualify.yml")], { encoding: "utf8" });
  expect(lint).toMatchObject({ status: 0, stdout: "" });
});
