// Each folder of released/ holds what that release wrote for one small project. Never edit one: every later release must open it.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cliPath, git, lacks, sh, tempFolder } from "#support";
import { releasedSample, reopenWork } from "./support/released.js";

it.each(["359eb4f", "4b9a171"])("validates every document of %s", (release) => {
  const { root, run } = releasedSample(release);
  const documents = readdirSync(root, { recursive: true }).filter((path) =>
    /^(?!state\/.*content|project\/package).*\.json$/.test(path),
  );
  expect(documents.length).toBeGreaterThan(15);
  const { status, stdout, stderr } = run(["validate", ...documents]);
  expect(status, stdout + stderr).toBe(0);
});

it.each([
  ["359eb4f", "receipts", "project", ["run.v1 fail", "run.v1 pass", "proposal.v1 pass", "check.v1 pass"]],
  ["359eb4f", "qualified", "corpus", ["qualification.v1 pass"]],
  ["359eb4f", "specs/receipts", "specs", ["observation.v1 pass"]],
  [
    "4b9a171",
    "receipts",
    "project",
    ["check.v1 fail", "run.v1 fail", "proposal.v1 fail", "check.v1 pass", "check.v1 pass"],
  ],
  ["4b9a171", "qualified", "corpus", ["qualification.v1 pass"]],
  ["4b9a171", "specs/receipts", "specs", ["observation.v1 pass"]],
  ["4b9a171", "attempts", undefined, ["attempt.v1 pass", "attempt.v1 fail"]],
])("verifies %s's %s whole: shape, ledger, signer and source", (release, folder, source, kinds) => {
  const { root, run } = releasedSample(release);
  const against = source ? ["--against", source] : [];
  const { json } = run(["verify", folder, "--key", "keys/counterfoil.pub.pem", ...against, "--json"]);
  expect(json).toMatchObject({ status: "pass", findings: [] });
  const stored = json.receipts.map(({ path }) => JSON.parse(readFileSync(join(root, path), "utf8")));
  expect(stored.map(({ schema_version, status }) => `${schema_version.replace("counterfoil.", "")} ${status}`)).toEqual(
    kinds,
  );
  expect(run(["report", folder, "--format", "html"]).stdout).toContain(json.receipts.at(-1).path);
});

describe("359eb4f", () => {
  it.skipIf(lacks("sh", "-c", "command -v ssh-keygen"))("verifies the ledger's own signature", () => {
    const { json } = releasedSample().run([
      "verify",
      "receipts",
      "--allowed-signers",
      "keys/allowed_signers",
      "--json",
    ]);
    expect(json).toMatchObject({ status: "pass", findings: [] });
  });

  it("adds to the ledger under the stored configuration", () => {
    const { run } = releasedSample();
    const { json } = run(["run", "--dir", "project", "--json", "--", "sh", "-c", "echo acme-1 | tee notes.txt"]);
    expect(json).toMatchObject({
      status: "fail",
      scope: { deny: ["notes.txt"] },
      settings: { timeout: 60, undoable: true },
    });
    expect(json.stdout.text).not.toContain("acme-1");
    expect(run(["verify", "receipts", "--json"]).json.receipts).toHaveLength(5);
  });

  it("undoes from the stored data", () => {
    const { root, run, receipts } = releasedSample();
    const project = join(root, "project");
    sh(project, "echo changed > notes.txt; mv legacy.txt moved.txt; touch stray; chmod 644 *.txt stray");
    expect(run(["diff", receipts[0]]).stdout).toContain("+changed");
    expect(run(["undo", receipts[0], "--dir", "project"]).status).toBe(0);
    expect(git(project, "status", "--porcelain")).toBe("");
  });

  it("qualifies and grades the stored task, and counts the stored observation", () => {
    const { root, run } = releasedSample();
    expect(run(["qualify", "--root", "corpus", "--all", "--receipts", "again"]).status).toBe(0);
    expect(run(["task", "grade", "--root", "corpus", "--task", "double", "--patch", "fix.diff"]).status).toBe(0);
    expect(run(["spec", "gate", "--require-observed"], { cwd: join(root, "specs") }).status).toBe(0);
  });
});

describe("4b9a171", () => {
  const sample = () => releasedSample("4b9a171");

  it("shows a stored check with its diff, its mutant and its renamed and flaky tests", () => {
    const { run, receipts } = sample();
    const { stdout } = run(["report", receipts[0], "--format", "html"]);
    for (const text of ["assert.ok(shipping(50)", "tests_weakened", "<b>renamed</b>", "wobbles"])
      expect(stdout).toContain(text);
  });

  it("checks a change under the stored configuration, and adds to the ledger", () => {
    const { root, run } = sample();
    sh(root, "echo changed > project/notes.txt");
    expect(run(["check", "--json"], { cwd: join(root, "project") }).json).toMatchObject({
      status: "fail",
      command: ["node", "--test"],
      findings: [{ code: "denied_change", path: "notes.txt" }],
      extensions: { policy: { strict: true, accept: ["no_test_report", "test_flaky:wobbles"] } },
    });
    expect(run(["verify", "receipts", "--json"]).json.receipts).toHaveLength(6);
  });

  it("runs the installed git hook", () => {
    const { root, env } = sample();
    const [project, bin] = [join(root, "project"), tempFolder({ counterfoil: `#!/bin/sh\nexec node ${cliPath} "$@"` })];
    chmodSync(join(bin, "counterfoil"), 0o755);
    const options = {
      cwd: project,
      encoding: "utf8",
      env: { ...process.env, ...env, PATH: `${bin}:${process.env.PATH}` },
    };
    const hook = () => spawnSync("sh", ["../pre-commit"], options);
    expect(hook().status).toBe(0);
    sh(project, "sed -i 's/n + n/3 * n/' lib.js; git add lib.js");
    expect(hook()).toMatchObject({ status: 1, stdout: expect.stringContaining("test_broken") });
  });

  it("undoes from the stored data", () => {
    const { root, run, receipts } = sample();
    const project = join(root, "project");
    sh(project, "echo changed > notes.txt; chmod 644 notes.txt");
    expect(run(["diff", receipts[1]]).stdout).toContain("+changed");
    expect(run(["undo", receipts[1], "--dir", "project"]).status).toBe(0);
    expect(git(project, "status", "--porcelain")).toBe("");
  });

  it("goes on with a turn that was sent back, and ends the open work", () => {
    const { root, run } = sample();
    const dir = reopenWork(root);
    sh(dir, "sed -i 's/3 \\* n/n * 2/' lib.js");
    const stop = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: dir });
    expect(run(["hook", "claude"], { input: stop })).toMatchObject({ status: 0, stdout: "" });
    expect(run(["end", "--dir", dir, "--json"]).json).toMatchObject({
      status: "pass",
      task: "Still open",
      changes: [{ path: "lib.js" }],
    });
    const { receipts } = run(["verify", "turns", "--json"]).json;
    const [check, turn] = receipts.slice(4).map(({ path }) => JSON.parse(readFileSync(join(root, path), "utf8")));
    expect(check).toMatchObject({ status: "pass", changes: [{ path: "lib.js" }], runs: [{}, {}] });
    expect(turn).toMatchObject({ status: "pass", task: "Still open", changes: [{ path: "lib.js" }] });
  });

  it("tries the stored proposal", () => {
    const { json } = sample().run(["proposal", "try", "job.json", "reply.json", "--dir", "project", "--json"]);
    expect(json.findings.map(({ code }) => code)).toContain("tests_weakened");
  });

  it("qualifies and grades the packed tasks, and scores the stored attempts", () => {
    const { root, run } = sample();
    sh(root, "rm -rf project");
    expect(run(["qualify", "--root", "corpus", "--all", "--receipts", "again"]).status).toBe(0);
    expect(run(["task", "grade", "--root", "corpus", "--task", "double", "--patch", "fix.diff"]).status).toBe(0);
    expect(run(["task", "grade", "--root", "imported", "--task", "double", "--patch", "fix.diff"]).status).toBe(0);
    expect(run(["corpus", "score", "attempts"]).stdout).toMatch(
      /fixer: pass@1 100.*\n.*ran unconfined.*\nidle: pass@1 0/,
    );
  });

  it.skipIf(lacks("cargo", "--version"))("grades a task whose tests are inside its source", () => {
    const patch = "imported/tasks/inline/fix.patch";
    expect(sample().run(["task", "grade", "--root", "imported", "--task", "inline", "--patch", patch]).status).toBe(0);
  });
});
