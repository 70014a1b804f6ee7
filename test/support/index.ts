import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export { applyEdits, describeTree, treeEdits } from "./trees.js";

export const repoRoot = fileURLToPath(new URL("../..", import.meta.url));
export const cliPath = join(repoRoot, "packages/cli/dist/bin/counterfoil.js");

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A real folder holding `files` (path to content), removed when the test ends. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "counterfoil-test-")));
  onTestFinished(() => void spawnSync("sh", ["-c", 'chmod -R u+rwx "$0"; rm -rf "$0"', folder]));
  writeFiles(folder, files);
  return folder;
}

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

/** Writes `files`, commits everything, and returns the commit's id. */
export function commit(folder, files = {}) {
  writeFiles(folder, files);
  git(folder, "add", "-A");
  git(folder, "commit", "-q", "--allow-empty", "-m", "change");
  return git(folder, "rev-parse", "HEAD");
}

/** A git repository on `main`, with `files` in its one commit. */
export function tempRepo(files = {}) {
  const folder = tempFolder();
  git(folder, "init", "-q", "-b", "main");
  commit(folder, files);
  return folder;
}

/** Runs the built CLI. `json` parses its stdout. */
export function counterfoil(args, { env, ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: { ...process.env, ...env },
    ...options,
  });
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** For `it.skipIf(lacks("pytest", "--version"))`. Says what is missing; under .ci/run, nothing may be. */
export function lacks(program, ...probeArgs) {
  if (spawnSync(program, probeArgs, { stdio: "ignore" }).status === 0) return false;
  const problem = `\`${[program, ...probeArgs].join(" ")}\` does not work here`;
  const excused = process.env.COUNTERFOIL_MAY_LACK?.split(" ").includes(program);
  if (process.env.COUNTERFOIL_REQUIRE_PROGRAMS && !excused) throw new Error(problem);
  console.warn(`${problem}; skipping the tests that need it`);
  return true;
}

/** Runs a shell script in a folder, and throws if it fails. */
export function sh(cwd, script) {
  return execFileSync("sh", ["-ec", script], { cwd, encoding: "utf8", stdio: "pipe" });
}
