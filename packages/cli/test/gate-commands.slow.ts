import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { cliPath, counterfoil, git, isRunning, sh, tempFolder, tempRepo, writeFiles } from "#support";

const DIFF = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n";

describe("check", () => {
  it.each([
    [0, ["--base", "main", "--declare", "a.txt", "--", "grep", "new", "a.txt"], { status: "pass" }],
    [1, ["--base", "main", "--scope-only", "--declare", ""], { status: "fail" }],
    [2, ["--base", "main", "--require-fix"], { code: "usage" }],
    [5, ["--base", "nope"], { code: "unknown_revision" }],
  ])("exits with %i for %j", (status, args, json) => {
    const cwd = tempRepo({ "a.txt": "old\n" });
    writeFiles(cwd, { "a.txt": "new\n" });
    expect(counterfoil(["check", "--json", ...args], { cwd })).toMatchObject({ status, json });
  });

  const testOf = (assertion) => `require("node:test")("two", () => require("node:assert").${assertion});`;
  const sum = { "sum.js": "exports.sum = () => 1 + 1;", "sum.test.js": testOf('equal(require("./sum").sum(), 2)') };

  it.each([
    [[], /\[REVIEW\].*no longer catch this bug.*\[tests_weakened\]/s],
    [["--mutate", "0.01"], /\[REVIEW\].*the time ran out.*\[test_undecided\]/s],
    [["--mutate", "0"], /\[PASS\].*undecided: No mutant was tried.*\[experiments_not_run\]/s],
  ])("says what became of an edited test: %j", (flags, note) => {
    const cwd = tempRepo(sum);
    writeFiles(cwd, { "sum.test.js": testOf('ok(require("./sum").sum())'), "counterfoil.json": '{"strict": true}' });
    const { status, stdout } = counterfoil(["check", ...flags], { cwd });
    expect([status, stdout]).toEqual([0, expect.stringMatching(note)]);
    expect(stdout).toMatch(/note: This version of counterfoil.json was not used/);
  });

  it("says when it cannot find the code that edited tests run", () => {
    const cwd = tempRepo({ "sum.test.js": testOf("ok(process.pid > 0)") });
    writeFiles(cwd, { "sum.test.js": testOf("ok(process.pid)") });
    expect(counterfoil(["check", "--strict"], { cwd }).stdout).toMatch(/it runs no code in which.*\[test_undecided\]/);
  });

  it("leaves no workspace, process or receipt after Ctrl-C", async () => {
    const [cwd, temporary, wait] = [tempRepo({ "a.txt": "" }), tempFolder(), `sleep 60.${process.pid}`];
    const script = `${wait.replace(" ", "  ")} & wait`;
    const env = { ...process.env, TMPDIR: temporary };
    const child = spawn(process.execPath, [cliPath, "check", "--base", "main", "--", "sh", "-c", script], { cwd, env });
    await vi.waitUntil(() => isRunning(wait), 30_000);
    child.kill("SIGINT");
    expect((await once(child, "exit"))[0]).toBe(130);
    expect([readdirSync(temporary), git(cwd, "status", "--porcelain")]).toEqual([[], ""]);
    expect(isRunning(wait)).toBe(false);
  });
});

it("keeps branches apart when each has a receipts folder", () => {
  const cwd = tempRepo({ "a.txt": "old\n" });
  const status = (line) => counterfoil(line.split(" "), { cwd }).status;
  const check = (branch) => status(`check --scope-only --declare a.txt --out receipts/${branch}`);
  writeFiles(cwd, { stray: "" });
  expect(check("one")).toBe(1);
  sh(cwd, "rm stray");
  expect([check("two"), status("report receipts --latest")]).toEqual([0, 1]);
  expect([check("one"), status("report receipts --latest")]).toEqual([0, 0]);
  expect(status("verify receipts/two --against .")).toBe(0);
});

describe("proposal", () => {
  const INIT = ["proposal", "init", "--task", "Renew it", "--declare", "a.txt", "--", "grep -q new a.txt"];

  it("goes from an envelope to a signed promotion, through pipes", () => {
    const [cwd, keys] = [tempFolder({ "a.txt": "old\n" }), tempFolder()];
    counterfoil(["keygen", "--out", join(keys, "k.pem")]);
    expect(counterfoil(INIT, { cwd }).status).toBe(0);
    const input = counterfoil(["proposal", "pack", "job_envelope.json", "--patch", "-"], { cwd, input: DIFF }).stdout;
    expect(counterfoil(["proposal", "check", "job_envelope.json", "-", "--json"], { cwd, input }).json).toEqual({
      ok: true,
      touched: ["a.txt"],
      findings: [],
    });
    const args = ["proposal", "try", "job_envelope.json", "-", "--promote", "--sign", join(keys, "k.pem"), "--json"];
    expect(counterfoil(args, { cwd, input })).toMatchObject({ status: 0, json: { promoted: true } });
    expect(
      counterfoil(["verify", "receipts", "--key", join(keys, "k.pub.pem"), "--against", "."], { cwd }).status,
    ).toBe(0);
    expect(counterfoil(["report", "receipts"], { cwd }).stdout).toContain("[PASS] proposal for");
  });

  it("reads --declare and --deny as every other command does", () => {
    const cwd = tempFolder({ "src/a": "", "a.txt": "", "counterfoil.json": '{ "deny": ["src/keys"] }' });
    const scope = ["--declare", "src,a.txt,new,src/*,.", "--deny", ".env"];
    const { json } = counterfoil(["proposal", "init", "--task", "Mend", ...scope, "--json", "--", "true"], { cwd });
    expect(json).toMatchObject({
      allowlist: ["src/", "a.txt", "new", "src/*", "./"],
      constraints: { must_not_touch: ["src/keys", ".env"] },
    });
  });

  it("says how to allow a folder that the allowlist names as one path", () => {
    const cwd = tempFolder();
    counterfoil(INIT.with(5, "new"), { cwd });
    const input = DIFF.replaceAll("a.txt", "new/a.txt");
    const { stderr } = counterfoil(["proposal", "pack", "job_envelope.json", "--patch", "-"], { cwd, input });
    expect(stderr).toContain('new/a.txt is not in the allowlist; "new" is one path, and "new/" all beneath it');
  });

  it("tells a rejection from misuse, and never overwrites an envelope", () => {
    const cwd = tempFolder();
    const status = (...args) => counterfoil(args, { cwd, input: "{}" }).status;
    expect(status(...INIT.with(5, ""))).toBe(1);
    expect([status(...INIT), status(...INIT)]).toEqual([0, 5]);
    expect([status("proposal", "check", "job_envelope.json", "-"), status("proposal", "check", "-", "-")]).toEqual([
      1, 2,
    ]);
  });
});

it("tells someone who would undo a check what undo takes", () => {
  const cwd = tempRepo({ "counterfoil.json": '{ "out": "audit" }' });
  const [, path] = /written to (audit.*)/.exec(counterfoil(["check", "--scope-only"], { cwd }).stdout);
  expect(counterfoil(["undo", path], { cwd }).stderr).toContain("only run, end and the hooks keep earlier bytes");
  expect(counterfoil(["undo", path, path], { cwd }).stderr).toContain("this command takes only one RECEIPT");
});

it("heads a weakened test REVIEW, and shows it at its line in every format", () => {
  const suite = (wanted) =>
    `const test = require("node:test"), { equal } = require("node:assert");\n\ntest("sum", () => equal(require("../lib.js"), ${wanted}));\n`;
  const cwd = tempRepo({ "lib.js": "module.exports = 2;", "test/a.js": suite(2) });
  writeFiles(cwd, { "lib.js": "module.exports = 3;", "test/a.js": suite(3) });
  const checked = counterfoil(["check"], { cwd });
  expect([checked.status, checked.stdout]).toEqual([
    0,
    expect.stringMatching(/^\[REVIEW\].*\n {2}warning: test\/a.js:3: .*3 == 2.*\n {4}next: /),
  ]);
  const report = (format) =>
    counterfoil(["report", "receipts", "--format", format], { cwd, env: { GITHUB_STEP_SUMMARY: "" } }).stdout;
  expect(report("markdown")).toMatch(/^## Counterfoil: REVIEW.*test\/a.js:3.*Next: .*Not observed/s);
  expect(report("github")).toContain("::warning file=test/a.js,line=3,");
  expect(counterfoil(["check", "--frozen-tests"], { cwd }).status).toBe(1);
});
