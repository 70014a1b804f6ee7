// The GitHub Action, the pre-commit hook and the GitLab job, each run as its host would run it.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { cliPath, commit, git, lacks, repoRoot, tempFolder, tempRepo, writeFiles } from "#support";
import { planCheck } from "../scripts/action/event.mjs";
import { ADDER, BENT, BROKEN } from "./support/adder.js";

const definition = (path) => parse(readFileSync(join(repoRoot, path), "utf8"));
const STRICT = { "counterfoil.json": '{ "test": ["node", "--test"], "strict": true }' };

function pullRequest(change, prefix = "") {
  const under = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [prefix + path, text]));
  const cwd = tempRepo(under({ ...ADDER, ...STRICT }));
  const base = git(cwd, "rev-parse", "HEAD");
  git(cwd, "switch", "-q", "--detach");
  return { cwd, base: { sha: base }, head: { sha: commit(cwd, under(change)) } };
}

function withCliOnPath() {
  const bin = tempFolder();
  symlinkSync(cliPath, join(bin, "counterfoil"));
  return { ...process.env, PATH: `${bin}:${process.env.PATH}` };
}

describe("the Action", () => {
  function run({ cwd, base, head }, { name = "pull_request", inputs = {}, ...event } = {}) {
    const temp = tempFolder({
      event: JSON.stringify({ action: "synchronize", pull_request: { base, head }, ...event }),
      summary: "",
      output: "",
    });
    const action = definition("action.yml");
    const filled = (text) =>
      text.replace(/\$\{\{ inputs\.(\S+) \}\}/g, (_, key) => inputs[key] ?? action.inputs[key].default);
    const runner = {
      ...process.env,
      GITHUB_ACTION_PATH: repoRoot,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: join(temp, "event"),
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
      GITHUB_OUTPUT: join(temp, "output"),
      RUNNER_TEMP: temp,
    };
    let [status, log] = [0, ""];
    for (const step of action.runs.steps) {
      expect(step.run).not.toContain("${{");
      const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([key, value]) => [key, filled(value)]));
      const ran = spawnSync(step.shell, ["-eo", "pipefail", "-c", step.run], {
        cwd,
        env: { ...runner, ...own },
        encoding: "utf8",
      });
      [status, log] = [ran.status, log + ran.stdout];
      if (status !== 0) break;
    }
    const commands = log.replace(/^::stop-commands::(.*)$[\s\S]*^::\1::$/m, "");
    const [summary, output] = ["summary", "output"].map((file) => readFileSync(join(temp, file), "utf8"));
    return { status, commands, summary, output };
  }
  const labelled = {
    action: "labeled",
    label: { name: "counterfoil-reviewed" },
    sender: { login: "lee", type: "User" },
  };

  it("fails a broken test on its own line, whatever the branch sets or its tests write, label or not", () => {
    const forged = `console.log("::notice::forged"); for (const file of [process.env.GITHUB_STEP_SUMMARY]) if (file) require("fs").appendFileSync(file, "forged");`;
    const change = { "add.js": `${BROKEN["add.js"]}${forged}`, "counterfoil.json": '{ "test": ["true"] }' };
    const { status, commands, summary, output } = run(pullRequest(change, "web/"), {
      ...labelled,
      inputs: { "working-directory": "web" },
    });
    expect([status, output]).toEqual([1, expect.stringContaining("status=fail")]);
    expect(commands).toMatch(/^::error file=web\/test\/add.test.js,line=\d+,.*adds/m);
    expect(commands).not.toMatch(/^::notice::forged/m);
    expect(summary).toMatch(/^(?!forged).*adds/s);
  });

  it("fails REVIEW findings until a person labels that very commit, also in a shallow clone", () => {
    const request = pullRequest(BENT);
    git(request.cwd, "branch", "change");
    const cwd = tempFolder();
    git(cwd, "clone", "-q", "--depth=1", "--branch=change", `file://${request.cwd}`, ".");
    const stale = { pull_request: { ...request, labels: [labelled.label] } };
    expect(run({ ...request, cwd }, stale)).toMatchObject({
      status: 1,
      summary: expect.stringContaining("adding the label"),
    });
    const accepted = run(request, labelled);
    expect([accepted.status, accepted.summary]).toEqual([
      0,
      expect.stringContaining(`lee accepted the REVIEW findings of ${request.head.sha}`),
    ]);
    expect(accepted.commands).toMatch(/^::warning file=test\/add.test.js/m);
  });

  it.each([
    ["a bot's label", { sender: { type: "Bot" } }],
    ["another label", { label: { name: "bug" } }],
    ["taking the label off", { action: "unlabeled" }],
  ])("accepts nothing for %s", (_, other) => {
    const event = { ...labelled, pull_request: { base: {}, head: { sha: "abc" } } };
    const accepted = (more) =>
      planCheck("pull_request", { ...event, ...more }, { label: labelled.label.name }).accepted;
    expect([accepted({}), accepted(other)]).toEqual([expect.stringContaining("abc"), undefined]);
  });

  it.each([
    [{ name: "pull_request_target" }, "your secrets"],
    [{ inputs: { base: "no-such-branch" } }, "no-such-branch"],
  ])("gives no verdict, and fails, for %j", (options, cause) => {
    expect(run(pullRequest({}), options)).toMatchObject({
      status: 1,
      commands: expect.stringMatching(new RegExp(`^::error .*no verdict: .*${cause}`, "m")),
    });
  });
});

it.skipIf(lacks("actionlint", "--version"))(
  "the example workflows pass actionlint, with the Action's own inputs",
  () => {
    const cwd = tempRepo({ "action.yml": readFileSync(join(repoRoot, "action.yml")) });
    for (const name of readdirSync(join(repoRoot, "examples/github"))) {
      const text = readFileSync(join(repoRoot, "examples/github", name), "utf8");
      const local = text.replace(/YOUR_ORG\S+/, "./\n        with:\n          working-directory: web");
      writeFiles(cwd, { [`.github/workflows/${name}`]: text, [`.github/workflows/local-${name}`]: local });
    }
    expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  },
);

it.skipIf(lacks("pre-commit", "--version"))("pre-commit runs the hook on what is staged", () => {
  const hooks = tempRepo({ ".pre-commit-hooks.yaml": readFileSync(join(repoRoot, ".pre-commit-hooks.yaml")) });
  const repos = [{ repo: hooks, rev: git(hooks, "rev-parse", "HEAD"), hooks: [{ id: "counterfoil-check-system" }] }];
  const cwd = tempRepo({ ...ADDER, ...STRICT, ".pre-commit-config.yaml": JSON.stringify({ repos }) });
  writeFiles(cwd, BROKEN);
  git(cwd, "add", ".");
  const ran = spawnSync("pre-commit", ["run"], { cwd, env: withCliOnPath(), encoding: "utf8" });
  expect([ran.status, ran.stdout]).toEqual([1, expect.stringContaining("test_broken")]);
});

it("pre-commit's building hook runs in the project, not in its own clone", () => {
  const cwd = tempRepo({ "counterfoil.json": '{ "deny": ["b"], "test": ["true"] }' });
  writeFiles(cwd, { b: "" });
  git(cwd, "add", "b");
  const [program, ...args] = definition(".pre-commit-hooks.yaml")[0].entry.split(" ");
  const ran = spawnSync(join(repoRoot, program), args, { cwd, encoding: "utf8" });
  expect([ran.status, ran.stdout]).toEqual([1, expect.stringContaining("b was added and is denied")]);
});

it("the GitLab job fails a broken test, and leaves its JUnit report", () => {
  const { cwd } = pullRequest(BROKEN);
  git(cwd, "remote", "add", "origin", cwd);
  const { script, after_script, artifacts } = definition("examples/gitlab/check.yml").counterfoil;
  const env = { ...withCliOnPath(), CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main" };
  const exits = [script, after_script].map((lines) => spawnSync("sh", ["-ec", lines.join("\n")], { cwd, env }).status);
  expect(exits).toEqual([1, 0]);
  expect(readFileSync(join(cwd, artifacts.reports.junit), "utf8")).toMatch(/<failure[\s\S]*adds/);
});
