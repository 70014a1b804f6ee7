import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { verifyReceipts } from "@counterfoil/receipts";
import { describe, expect, it, vi } from "vitest";
import {
  cliPath,
  commit,
  counterfoil,
  git,
  isRunning,
  sh,
  tempFolder,
  tempRepo,
  UNPRIVILEGED,
  writeFiles,
} from "#support";
import { check } from "./support.js";

const found = ({ findings }) => findings.map(({ severity, code, path }) => `${severity} ${code} ${path}`);

describe("a submodule", () => {
  function project() {
    const [dir, library] = [tempRepo({ a: "" }), tempRepo({ code: "pinned", secret: "1" })];
    git(dir, "-c", "protocol.file.allow=always", "submodule", "add", library, "sub");
    commit(dir);
    return dir;
  }

  it("is no change while it is clean, or is not checked out", async () => {
    const dir = project();
    expect(await check(dir, { declare: [] })).toMatchObject({ changes: [], findings: [{ code: "nothing_changed" }] });
    git(dir, "submodule", "deinit", "sub");
    expect(await check(dir, { declare: [] })).toMatchObject({ changes: [], findings: [{ code: "nothing_changed" }] });
    writeFiles(dir, { "sub/planted": "" });
    expect(found(await check(dir, { declare: [] }))).toContain("error undeclared_change sub");
  });

  it.each(["echo edited > code", "echo edited > new", "git update-index --assume-unchanged code; echo edited > code"])(
    "is judged and tested with its uncommitted edits: %s",
    async (edit) => {
      const dir = project();
      sh(join(dir, "sub"), edit);
      const receipt = await check(dir, { deny: ["sub"], command: ["grep", "-rq", "edited", "sub"] });
      expect(found(receipt)).toEqual([
        "error denied_change sub",
        "warning submodule_uncommitted sub",
        "info no_test_report undefined",
      ]);
      expect(receipt.runs.find(({ roles }) => roles.includes("head")).exit_code).toBe(0);
    },
  );

  it("is held to a pattern that reaches inside it", async () => {
    const dir = project();
    commit(join(dir, "sub"), { code: "later" });
    expect(found(await check(dir, { deny: ["sub/secret"] }))).toEqual([]);
    commit(join(dir, "sub"), { secret: "2" });
    expect(found(await check(dir, { deny: ["**/secret"] }))).toEqual(["error denied_change sub/secret"]);
    commit(dir);
    git(dir, "submodule", "deinit", "sub");
    expect(found(await check(dir, { base: "HEAD~", deny: ["sub/secret"] }))).toEqual(["error submodule_unseen sub"]);
  });
});

it("takes the files of a repository with no commit as its own", async () => {
  const dir = tempRepo({ a: "" });
  sh(dir, "git init -q empty; git init -q scratch; echo 1 > scratch/f");
  expect((await check(dir, { command: ["true"] })).changes).toMatchObject([{ path: "scratch/f", kind: "added" }]);
});

it("does not blame a merge in progress for what it brings, conflicts or not", async () => {
  const dir = tempRepo({ a: "1\n" });
  git(dir, "branch", "work");
  commit(dir, { a: "theirs\n", other: "", "receipts/ledger.jsonl": "" });
  git(dir, "switch", "-q", "work");
  commit(dir, { a: "ours\n" });
  expect(() => git(dir, "merge", "main")).toThrow();
  expect((await check(dir)).changes).toMatchObject([{ path: "a" }]);
  writeFiles(dir, { other: "slipped in" });
  expect(found(await check(dir, { declare: ["a"] }))).toEqual(["error undeclared_change other"]);
});

it.each([
  ["000", "--deny", "tracked/inner/f", ["error path_unreadable tracked", "warning path_unreadable untracked"]],
  ["400", "--declare", "tracked,untracked", ["warning path_unreadable tracked"]],
  ["100", "--declare", "tracked", ["warning path_unreadable tracked", "error path_unreadable untracked"]],
])("does not pass a folder of mode %s that a rule reaches: %s %s", (mode, flag, patterns, expected) => {
  const dir = tempRepo({ "tracked/inner/f": "1" });
  sh(dir, `echo 2 > tracked/inner/f; mkdir untracked; chmod ${mode} tracked untracked`);
  const [program, ...args] = [...UNPRIVILEGED, process.execPath, cliPath, "check", "--scope-only", "--json"];
  const { stdout } = spawnSync(program, [...args, flag, patterns], { cwd: dir, encoding: "utf8" });
  expect(found(JSON.parse(stdout))).toEqual(["info nothing_changed undefined", ...expected]);
});

it("warns of a write through a hard link whose other name it does not see", async () => {
  const [dir, outside] = [tempRepo({ a: "1", b: "1" }), tempFolder()];
  sh(dir, `ln a ${outside}/a; ln b c; echo 2 > a; echo 2 > b`);
  expect(found(await check(dir, { declare: ["**"] }))).toEqual(["warning hard_link_changed a"]);
});

it("names what the rules further up would refuse", async () => {
  const dir = tempRepo({ "packages/a/x": "", "counterfoil.json": '{"deny": [".github", "packages/*/key"]}' });
  writeFiles(dir, { "packages/a/x": "2" });
  expect(found(await check(join(dir, "packages/a")))).toEqual([]);
  writeFiles(dir, { ".github/ci.yml": "", "packages/a/key": "" });
  expect(found(await check(join(dir, "packages/a")))).toEqual([
    "warning rules_not_applied ../../.github/ci.yml",
    "warning rules_not_applied key",
  ]);
});

it.each([undefined, "HEAD"])("goes stale with a tracked file that a .gitignore names (head: %s)", async (head) => {
  const [dir, out] = [tempRepo({ "dist/app": "1" }), tempFolder()];
  commit(dir, { ".gitignore": "dist" });
  await check(dir, { head, out, declare: [] });
  const after = async (script) => {
    sh(dir, script);
    return (await verifyReceipts([out], { against: dir })).status;
  };
  expect(await after("touch dist/untracked")).toBe("pass");
  expect(await after("printf 2 > dist/app")).toBe("stale");
  expect(await after("printf 1 > dist/app")).toBe("pass");
  expect(await after("git add -f dist/untracked")).toBe("stale");
});

it.each(["SIGTERM", "SIGKILL"])("leaves nothing after %s that the next check does not clear", async (signal) => {
  const [dir, TMPDIR, wait] = [tempRepo({ a: "" }), tempFolder(), `sleep 60.${process.pid}`];
  const args = ["check", "--base", "main", "--out", "deep/receipts", "--", "sh", "-c"];
  const env = { ...process.env, TMPDIR };
  // The extra space tells the running program from the command lines that name it.
  const child = spawn(process.execPath, [cliPath, ...args, `exec ${wait.replace(" ", "  ")}`], { cwd: dir, env });
  await vi.waitUntil(() => isRunning(wait), 60_000);
  child.kill(signal);
  await once(child, "exit");
  expect(readdirSync(dir).sort()).toEqual([".git", "a"]);
  expect(counterfoil([...args, "true"], { cwd: dir, env }).status).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(isRunning(wait)).toBe(false);
});
