import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { git, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { diffSnapshots, takeSnapshot, treeDigest } from "../src/internal.js";

it("is that of a fresh clone, whatever git ignores", async () => {
  const rule = fc.constantFrom(
    "a",
    "/a",
    "b/",
    "!a",
    "!b/",
    "*.log",
    "!k.log",
    "b/a",
    "**/b/*",
    "*",
    "!*/",
    "# a",
    "a ",
  );
  const rules = fc.array(rule, { maxLength: 3 }).map((lines) => lines.join("\r\n"));
  const files = ["a/a", "a/b/a", "a/b/k.log", "a/b/b/c", "b/a", "b/x.log", "b/A", "k.log", "A"];
  const property = fc.asyncProperty(rules, rules, async (outer, inner) => {
    const content = Object.fromEntries(files.map((path) => [path, path]));
    const repo = tempRepo({
      ...content,
      ".gitignore": `${outer}\n!.gitignore`,
      "a/.gitignore": `${inner}\n!.gitignore`,
    });
    const clone = join(tempFolder(), "clone");
    git(repo, "clone", "-q", ".", clone);
    const digest = await treeDigest(repo);
    expect(await treeDigest(clone)).toBe(digest);
    for (const path of git(repo, "ls-files")
      .split("\n")
      .filter((each) => each in content)) {
      writeFiles(repo, { [path]: "edited" });
      expect(await treeDigest(repo), path).not.toBe(digest);
      writeFiles(repo, { [path]: path });
    }
  });
  await fc.assert(property, { numRuns: 20, examples: [["b/", "!b/"]] });
});

it("copes with any text as a .gitignore", async () => {
  const folder = tempFolder({ "a/b": "", "...": "" });
  const text = fc.array(fc.constantFrom(..."[]\\*?!^-/(){}+ az\n:"), { maxLength: 12 }).map((each) => each.join(""));
  const property = fc.asyncProperty(text, async (rules) => {
    writeFiles(folder, { ".gitignore": rules });
    expect(await treeDigest(folder)).toMatch(/^[0-9a-f]{64}$/);
  });
  await fc.assert(property, { numRuns: 600 });
});

it.each([
  ["chmod 600 a; mkdir empty node_modules; touch node_modules/x; mkfifo pipe; mkdir -p out; touch out/r", true],
  ["chmod +x a", false],
  ["rm a; ln -s text a", false],
  ["mkdir d; mv a d", false],
])("after %s, stays the same: %s", async (script, stays) => {
  const folder = tempFolder({ a: "text" });
  const options = { receiptsFolder: join(folder, "out") };
  const digest = await treeDigest(folder, options);
  sh(folder, script);
  expect((await takeSnapshot(folder, options)).digest === digest).toBe(stays);
});

it("survives files that vanish and change type under it", async () => {
  const folder = tempFolder({ steady: "" });
  const script = "while :; do mkdir -p x/y; touch x/y/1 x/y/2 z; rm -r x z; mkfifo z; ln -s . x; rm x z; done";
  const churn = spawn("sh", ["-c", script], { cwd: folder, detached: true, stdio: "ignore" });
  try {
    for (let round = 0; round < 1500; round++) expect((await takeSnapshot(folder)).digest).toHaveLength(64);
  } finally {
    process.kill(-churn.pid, "SIGKILL");
    await once(churn, "exit");
  }
});

it.each([
  ["receipts/fix/a", true],
  ["receipts-fix/a", false],
])("with receipts in %s, leaves out the rest of receipts/ (%s), which is still watched", async (out, leftOut) => {
  const folder = tempFolder({ a: "text", "receipts/main/ledger.jsonl": "1" });
  const options = { receiptsFolder: join(folder, out) };
  // A snapshot taken under other rules must not lend its digests.
  const before = await takeSnapshot(folder, { ...options, previous: await takeSnapshot(folder) });
  expect(before.digest === (await treeDigest(tempFolder({ a: "text" })))).toBe(leftOut);
  writeFiles(folder, { "receipts/ledger.jsonl": "2" });
  const after = await takeSnapshot(folder, { ...options, previous: before });
  expect([after.digest, await treeDigest(folder, options)].map((each) => each === before.digest)).toEqual([
    leftOut,
    leftOut,
  ]);
  expect(diffSnapshots(before, after).changes.map(({ path }) => path)).toEqual(["receipts/ledger.jsonl"]);
});
