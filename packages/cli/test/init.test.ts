import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { installWorkflow } from "@counterfoil/hooks";
import { describe, expect, it } from "vitest";
import { cliPath, commit, counterfoil, git, lacks, repoRoot, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { ADDER, BROKEN } from "../../../test/support/adder.js";

const read = (cwd, path) => readFileSync(join(cwd, path), "utf8");
const config = (cwd) => JSON.parse(read(cwd, "counterfoil.json"));

describe("init", () => {
  it("writes only a strict configuration and the ignore rule, once, after which a bare check works", () => {
    const cwd = tempRepo({ ...ADDER, ".gitignore": "dist\r\n*.log" });
    expect(counterfoil(["init", "--yes"], { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("2 passed"),
    });
    expect(config(cwd)).toEqual({ test: ["npm", "test"], strict: true, "check-turns": true });
    expect(read(cwd, ".gitignore")).toBe("dist\r\n*.log\r\n/receipts/\r\n");
    expect(git(cwd, "status", "--short")).toBe(" M .gitignore\n?? counterfoil.json");
    commit(cwd);
    counterfoil(["init", "--yes"], { cwd });
    writeFiles(cwd, BROKEN);
    expect(counterfoil(["check"], { cwd }).status).toBe(1);
    expect(git(cwd, "status", "--short")).toBe(" M add.js");
  });

  it("says that a report is missing, accepts nothing, keeps what is set, and hides no folder of the project's", () => {
    const cwd = tempRepo({ "counterfoil.json": '\ufeff{ "deny": ["x"], "strict": false }', "receipts/print.js": "" });
    const { stderr } = counterfoil(["init", "--yes", "--", "true"], { cwd });
    expect(stderr).toContain("only an exit code");
    expect(JSON.parse(read(cwd, "counterfoil.json").slice(1))).toEqual({
      deny: ["x"],
      strict: false,
      test: ["true"],
      "check-turns": true,
      out: ".receipts",
    });
    expect(read(cwd, ".gitignore")).toBe("/.receipts/\n");
  });

  it("asks for a commit only if it wrote a file that git can commit", () => {
    const cwd = tempRepo({ a: "" });
    const init = (...flags) => counterfoil(["init", ...flags, "--", "true"], { cwd }).stderr;
    expect(init("--yes")).toContain("commit these files");
    expect(init("--with", "git")).not.toContain("commit these files");
    expect(existsSync(join(cwd, ".git/hooks/pre-commit"))).toBe(true);
  });

  describe("where the tests run what a build makes", () => {
    const project = (build) => ({
      ".gitignore": "dist.js\n",
      "package.json": JSON.stringify({ scripts: { test: "node --test", build } }),
      "code.js": "",
      "a.test.js":
        'const test = require("node:test"); test("plain", () => {}); test("built", () => { require("./dist.js"); });',
    });

    it.each([false, true])("sets the build, and advises no waiver (an old build is there: %s)", (isBuilt) => {
      const cwd = tempRepo(project("cp code.js dist.js"));
      if (isBuilt) writeFiles(cwd, { "dist.js": "" });
      const { stderr } = counterfoil(["init", "--yes"], { cwd });
      expect([config(cwd).setup, /2 passed, 0 failed/.test(stderr), /accept/.test(stderr)]).toEqual([
        "npm run build",
        true,
        false,
      ]);
    });

    it("says that the build fails, and advises no waiver", () => {
      const cwd = tempRepo(project("exit 1"));
      const { stderr } = counterfoil(["init", "--yes"], { cwd });
      expect([config(cwd).setup, /npm run build failed/.test(stderr), /accept/.test(stderr)]).toEqual([
        undefined,
        true,
        false,
      ]);
    });
  });

  it.each([
    [[], 5, "init -- make test"],
    [["--", "no-such-program"], 1, "Nothing was written. Install no-such-program"],
    [["--", "sh", "-c", "echo the cause; exit 3"], 1, "the cause\n"],
  ])("writes nothing when the command is not found or does not work: %j", (args, status, said) => {
    const cwd = tempRepo({ a: "" });
    expect(counterfoil(["init", "--yes", ...args], { cwd })).toMatchObject({
      status,
      stderr: expect.stringContaining(said),
    });
    expect(git(cwd, "status", "--short")).toBe("");
  });

  it.each([
    [["bun.lock", "package.json", ".nvmrc"], /node-version-file: .nvmrc\n.*bun install/],
    [[".yarnrc.yml", "yarn.lock"], /lts\/\*\n.*npm install .*corepack && corepack enable/],
    [["poetry.lock", "pyproject.toml", ".python-version"], /python-version-file: .python-version\n.*poetry install/],
  ])("writes the install steps for %j", (names, steps) => {
    const dir = tempRepo(Object.fromEntries(names.map((name) => [name, ""])));
    expect(installWorkflow({ dir }).text).toMatch(steps);
    expect(read(dir, ".github/workflows/counterfoil-review.yml")).toBe(read(repoRoot, "examples/github/review.yml"));
  });

  it.skipIf(lacks("actionlint", "--version"))("writes a valid workflow that installs each ecosystem once", () => {
    const cwd = tempRepo({ "package.json": "{}", "package-lock.json": "{}", "pyproject.toml": "", "go.mod": "" });
    counterfoil(["init", "--with", "github", "--action", "team/counterfoil@abc123", "--", "true"], { cwd });
    expect(read(cwd, ".github/workflows/counterfoil.yml").match(/(?<=- run: ).*/g)).toEqual([
      "npm ci",
      "pip install -e . pytest",
      "go mod download",
    ]);
    expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  });

  it.skipIf(lacks("script", "--version"))("asks on a terminal, and sets up what is chosen", () => {
    const cwd = tempRepo({ a: "" });
    const input = "y\nteam/counterfoil@abc123\ny\nclod\nclaude, codex\n";
    const { stdout } = spawnSync("script", ["-qec", `node '${cliPath}' init -- true`, "/dev/null"], {
      cwd,
      input,
      encoding: "utf8",
    });
    expect(stdout).toContain('"clod" is none of those');
    const example = read(repoRoot, "examples/github/check.yml");
    expect(read(cwd, ".github/workflows/counterfoil.yml")).toBe(
      example.replace(/YOUR_ORG\S+/, "team/counterfoil@abc123"),
    );
    const others = [".git/hooks/pre-commit", ".claude/settings.json", ".codex/hooks.json", ".gemini"];
    expect(others.map((path) => existsSync(join(cwd, path)))).toEqual([true, true, true, false]);
  });
});

describe("the git hook", () => {
  const tryCommit = (cwd, ...args) =>
    spawnSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm", "x", ...args], {
      cwd,
      encoding: "utf8",
    });
  const scoped = (files = {}) => ({
    ...files,
    a: "1",
    b: "1",
    "counterfoil.json": '{"deny": ["b"], "test": ["true"]}',
  });

  it.each(["", "web app/"])("judges what is committed, not what is on disk, in the project ./%s", (prefix) => {
    const cwd = tempRepo(Object.fromEntries(Object.entries(scoped()).map(([path, text]) => [prefix + path, text])));
    counterfoil(["hook", "install", "git", "--dir", `./${prefix}`], { cwd });
    writeFiles(join(cwd, prefix), { a: "2", b: "2" });
    expect(tryCommit(cwd, "-a")).toMatchObject({ status: 1, stderr: expect.stringContaining("denied") });
    expect(tryCommit(cwd, `${prefix}a`).status).toBe(0);
  });

  it("lets a repository's first commit through", () => {
    const cwd = tempFolder(scoped());
    sh(cwd, "git init -q; git add .");
    counterfoil(["hook", "install", "git"], { cwd });
    expect(tryCommit(cwd).status).toBe(0);
    counterfoil(["hook", "uninstall", "git"], { cwd });
    expect(existsSync(join(cwd, ".git/hooks/pre-commit"))).toBe(false);
  });

  it.each([
    [".git/hooks/pre-commit", "#!/usr/bin/env bash\nexec lint\n", "chmod +x .git/hooks/pre-commit"],
    [".husky/pre-commit", "lint\n", "git config core.hooksPath .husky/_"],
  ])("goes before what %s holds, once, and comes out again", (path, text, prepare) => {
    const cwd = tempRepo();
    writeFiles(cwd, { [path]: text });
    sh(cwd, prepare);
    for (const _ of [1, 2]) counterfoil(["hook", "install", "git"], { cwd });
    expect(read(cwd, path).match(/check --staged|lint\n/g)).toEqual(["check --staged", "lint\n"]);
    counterfoil(["hook", "uninstall", "git"], { cwd });
    expect(read(cwd, path)).toBe(text);
  });

  it.each([
    ["#!/usr/bin/env python3\n", "+x", "not a shell script"],
    ["#!/usr/bin/env bash\n# File generated by pre-commit\n", "+x", ".pre-commit-config.yaml"],
    ["#!/bin/sh\nlint\n", "-x", "not executable"],
  ])("leaves the hook %j alone", (text, mode, cause) => {
    const cwd = tempRepo();
    writeFiles(cwd, { ".git/hooks/pre-commit": text });
    sh(cwd, `chmod ${mode} .git/hooks/pre-commit`);
    expect(counterfoil(["hook", "install", "git"], { cwd })).toMatchObject({
      status: 5,
      stderr: expect.stringContaining(cause),
    });
    expect(read(cwd, ".git/hooks/pre-commit")).toBe(text);
  });
});
