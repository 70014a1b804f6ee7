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

/** Runs the built CLI, after the words in `behind`. `json` parses its stdout. */
export function counterfoil(args, { env, behind = [], ...options } = {}) {
  const [program, ...rest] = [...behind, process.execPath, cliPath, ...args];
  const { status, stdout, stderr } = spawnSync(program, rest, {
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

/** For tests of what only the full sandbox does. */
export const lacksOverlay = () =>
  lacks("unshare", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc", "true");

/** Runs a shell script in a folder, and throws if it fails. */
export function sh(cwd, script) {
  return execFileSync("sh", ["-ec", script], { cwd, encoding: "utf8", stdio: "pipe" });
}

/** Goes before a command so that permission bits hold for it, even under root. */
export const UNPRIVILEGED =
  process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-chown", "--inh-caps=-all"] : [];

/**
 * Runs the built CLI once for each of these system calls that it makes, and kills it just before that call.
 * `prepare` returns the arguments and options of one run; `examine` gets that, and is called after each kill.
 * Returns how many kills there were.
 */
export function killAtEvery(calls, prepare, examine) {
  let kills = 0;
  for (const call of calls) {
    for (let when = 1; ; when++, kills++) {
      const run = prepare();
      const only = (run.onlyAt ?? []).flatMap((path) => ["-P", path]);
      const inject = ["-e", `trace=${call}`, "-e", `inject=${call}:signal=KILL:when=${when}`, ...only];
      const args = ["-o", "/dev/null", ...inject, process.execPath, cliPath, ...run.args];
      const { signal, status, stderr } = spawnSync("strace", args, { cwd: run.cwd, encoding: "utf8" });
      if (signal === null && status !== 0) throw new Error(`the run that was not killed failed: ${stderr}`);
      if (signal === null) break;
      examine(run);
    }
  }
  return kills;
}

/** Whether any process has this text in its command line. A sandbox's own process ids mean nothing outside it. */
export const isRunning = (text) =>
  execFileSync("ps", ["-eo", "args"], { encoding: "utf8" })
    .split("\n")
    .some((line) => line.includes(text));

const refusing = (...calls) => [
  ...["strace", "-f", "--seccomp-bpf", "-o", "/dev/null", "-e", `trace=${calls}`],
  ...["-e", `inject=${calls}:error=EPERM`],
];

/** What goes before a command so that each kind of sandbox is the best that it can have. */
export const MACHINES = {
  overlay: [],
  // Without that right, root needs a user namespace as anyone else does.
  "overlay in a user namespace":
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-all"] : [],
  bubblewrap: refusing("unshare"),
  landlock: refusing("unshare", "mount"),
  none: refusing("unshare", "mount", "landlock_create_ruleset"),
};

/** A folder for `allowWrite`, in which a sandboxed test can leave a count or a sign. It goes with the test file's home. */
export function lastingFolder() {
  const folder = join(dirname(process.env.XDG_STATE_HOME), "lasting");
  mkdirSync(folder, { recursive: true });
  return realpathSync(folder);
}

/** A new, empty file in that folder. */
export function lastingFile() {
  const path = join(mkdtempSync(`${lastingFolder()}/`), "file");
  writeFileSync(path, "");
  return path;
}
