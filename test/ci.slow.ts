// The example workflows, the pre-commit hook and the GitLab job, each run as its host would run it.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { cliPath, commit, git, lacks, repoRoot, tempFolder, tempRepo, writeFiles } from "#support";
import { ADDER, BROKEN } from "./support/adder.js";

const definition = (path) => parse(readFileSync(join(repoRoot, path), "utf8"));
const STRICT = { "counterfoil.json": '{ "test": ["node", "--test"], "strict": true }' };

function pullRequest(change) {
  const cwd = tempRepo({ ...ADDER, ...STRICT });
  git(cwd, "switch", "-q", "--detach");
  commit(cwd, change);
  return { cwd };
}

function withCliOnPath() {
  const bin = tempFolder();
  symlinkSync(cliPath, join(bin, "counterfoil"));
  return { ...process.env, PATH: `${bin}:${process.env.PATH}` };
}

it.skipIf(lacks("actionlint", "--version"))(
  "the example workflows pass actionlint, with the Action's own inputs",
  () => {
    const cwd = tempRepo({ "action.yml": readFileSync(join(repoRoot, "action.yml")) });
    for (const name of readdirSync(join(repoRoot, "examples/github"))) {
      const text = readFileSync(join(repoRoot, "examples/github", name), "utf8");
      const local = text.replace(
        /uses: YOUR_ORG\S+(\s+with:)?/,
        "uses: ./\n        with:\n          working-directory: web",
      );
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
