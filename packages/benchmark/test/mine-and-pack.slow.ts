import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checkoutTask, gradeCheckout, mineTasks, packTasks, qualifyCorpus, qualifyTask } from "@counterfoil/qualify";
import { validateFile } from "@counterfoil/receipts/internal";
import { expect, it } from "vitest";
import { commit, counterfoil, git, lacks, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { COMMAND, DOUBLE, history, minedCorpus } from "./project.js";

it("mines commits and merged branches, in shards, and goes on where it stopped", async () => {
  const { dir, double, idle, half } = history();
  git(dir, "checkout", "-qb", "topic");
  commit(dir, { "tests/one.sh": "[ -f one ]\n" });
  commit(dir, { one: "1\n" });
  git(dir, "checkout", "-q", "main");
  git(dir, "merge", "-q", "--no-ff", "-m", "Merge topic", "topic");
  const merge = git(dir, "rev-parse", "HEAD").slice(0, 12);
  const options = { root: tempFolder(), dir, range: "HEAD", command: COMMAND };
  expect((await mineTasks({ ...options, limit: 1 })).made).toEqual([merge]);
  expect(readFileSync(join(options.root, "tasks", merge, "task.md"), "utf8")).toMatch(/^Merge topic\s+change/);

  const { status, json } = counterfoil([
    "task",
    "mine",
    "HEAD",
    "--dir",
    dir,
    "--root",
    options.root,
    "--json",
    "--",
    ...COMMAND,
  ]);
  expect(status).toBe(0);
  expect(json).toMatchObject({
    made: [merge, half, double],
    skipped: [{ commit: expect.stringMatching(`^${idle}`), code: "no_tests_changed" }, { code: "no_parent" }],
    resumed: 1,
  });
  const shards = [];
  for (const index of [1, 2])
    shards.push(await mineTasks({ ...options, range: `${double}..`, shard: { index, total: 2 } }));
  expect(shards.flatMap(({ made }) => made).sort()).toEqual([merge, half].sort());
  expect(shards[0].resumed + shards[1].resumed).toBe(3);
});

it("mines here when it is sent to a Slurm that is not installed", () => {
  const [{ dir, double, half }, bin] = [history(), tempFolder()];
  sh(bin, "for each in git sh mkfifo mknod cp; do ln -s $(command -v $each); done");
  const args = [
    "task",
    "mine",
    "HEAD",
    "--dir",
    dir,
    "--root",
    tempFolder(),
    "--slurm",
    "4",
    "--json",
    "--",
    ...COMMAND,
  ];
  expect(counterfoil(args, { env: { PATH: bin } }).json.made).toEqual([half, double]);
});

it("packs a corpus, which then works after a move and without the clone", async () => {
  const { root, dir, double, half } = await minedCorpus();
  expect(await packTasks({ root })).toEqual({ ok: true, packed: [double, half].sort(), findings: [] });
  await packTasks({ root });
  expect(readdirSync(join(root, "bases/sha1/pack")).filter((name) => name.endsWith(".pack"))).toHaveLength(1);
  const moved = join(tempFolder(), "elsewhere");
  renameSync(root, moved);
  rmSync(dir, { recursive: true });
  expect(await qualifyCorpus({ root: moved, receipts: tempFolder(), repeat: 1, maxHunks: 1 })).toMatchObject({
    ok: true,
  });
});

it("grades an edited checkout of a packed project in a subfolder, and ignores its litter", async () => {
  const { dir } = history();
  git(dir, "reset", "-q", "--hard", "HEAD~3");
  sh(dir, "mkdir app; git mv *.sh tests app");
  commit(dir);
  commit(dir, { "app/double.sh": DOUBLE, "app/tests/five.sh": '[ "$(sh double.sh 5)" = 10 ]\n' });
  const [root, out] = [tempFolder(), tempFolder()];
  const [task] = (await mineTasks({ root, dir: join(dir, "app"), range: "HEAD^..", command: COMMAND })).made;
  await packTasks({ root });
  await checkoutTask({ root, task, out });
  writeFiles(out, { "node_modules/a/index.js": "", "tests/five.sh": "true\n" });
  expect(await gradeCheckout({ root, task, checkout: out })).toMatchObject({
    resolved: false,
    restored: ["tests/five.sh"],
  });
  writeFiles(out, { "double.sh": ". ./new.sh\n", "new.sh": DOUBLE });
  expect(counterfoil(["task", "grade", "--root", root, "--task", task, "--checkout", out])).toMatchObject({
    status: 0,
  });
  expect(git(out, "rev-list", "--count", "--all")).toBe("1");
});

it("shows a mutant that the tests accept, and a name that the prompt never gives", async () => {
  const dir = tempRepo({ "package.json": '{"scripts":{"test":"node --test"}}', "age.js": "exports.unit = 'years';\n" });
  commit(dir, {
    "age.js": "exports.unit = 'years';\nexports.isAdult = (age) => age >= 18;\nexports.unit = () => new Date(0);\n",
    "test/age.test.js": `const age = require("../age.js");
require("node:test")("adult", () => require("node:assert").ok(age.isAdult(30) && !age.isAdult(3) && age.unit().getTime() === 0));\n`,
  });
  const root = tempFolder();
  const [task] = (
    await mineTasks({ root, dir, range: "HEAD^..", command: ["node", "--test-reporter=tap", "test/age.test.js"] })
  ).made;
  const { qualified, findings, survivors, recorded } = await qualifyTask({
    root,
    task,
    receipts: tempFolder(),
    repeat: 1,
    mutate: 100,
  });
  expect(qualified).toBe(true);
  expect(validateFile(recorded).findings).toEqual([]);
  expect(findings).toContainEqual(expect.objectContaining({ code: "mutant_survived", path: "age.js", line: 2 }));
  expect(findings.filter(({ code }) => code === "name_not_in_prompt")).toMatchObject([
    { path: "test/age.test.js", line: 2, message: expect.stringContaining("isAdult") },
  ]);
  // A date is an object that a wrong return value could leave as it is.
  expect(survivors.every(({ line }) => line === 2)).toBe(true);
  expect(survivors.map(({ diff }) => diff).join("")).toContain("+exports.isAdult = (age) => age > 18;");
});

it.skipIf(lacks("cargo", "--version"))("hides and restores the tests inside a Rust source file", async () => {
  const library = (body, more = "") =>
    `pub fn double(n: i32) -> i32 {\n    ${body}\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn two() {\n        assert_eq!(super::double(2), 4);\n    }\n${more}}\n`;
  const manifest = '[package]\nname = "double"\nversion = "0.1.0"\n[lib]\ndoctest = false\n';
  const dir = tempRepo({ "Cargo.toml": manifest, "src/lib.rs": library("n + 2") });
  commit(dir, {
    "src/lib.rs": library("n * 2", "    #[test]\n    fn five() {\n        assert_eq!(super::double(5), 10);\n    }\n"),
  });
  const [root, out] = [tempFolder(), tempFolder()];
  const [task] = (await mineTasks({ root, dir, range: "HEAD^.." })).made;
  expect(readFileSync(join(root, "tasks", task, "fix.patch"), "utf8")).not.toContain("five");
  const grade = (text) => {
    writeFiles(out, { "Cargo.toml": manifest, "src/lib.rs": text });
    return gradeCheckout({ root, task, checkout: out });
  };
  expect(await grade(library("n + 2", "    #[test]\n    fn five() {}\n"))).toMatchObject({
    resolved: false,
    restored: ["src/lib.rs"],
  });
  expect(await grade(library("n + n"))).toMatchObject({ resolved: true, restored: [] });
});
