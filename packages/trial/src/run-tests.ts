import { dirname } from "node:path";
import { type Confinement, type Execution, execute } from "@counterfoil/exec";
import { type CapturedText, createRedactor, type Redactor } from "@counterfoil/redact";
import { identify } from "./reports/ids.js";
import type { Report, TestResult } from "./reports/model.js";
import { TapReader } from "./reports/tap.js";
import { expectJunit, instrumentRunners } from "./runners.js";
import { type Environment, throwIfInterrupted } from "./trees/git.js";
import { redirectPaths, replaceFolder, workspaceEnvironment } from "./workspace/environment.js";
import { borrowNodeModules } from "./workspace/node-modules.js";
import {
  activateVirtualEnv,
  BORROWED_PYTHON,
  borrowActiveEnv,
  borrowVirtualEnvs,
  keepPythonHook,
  withPythonHook,
} from "./workspace/python.js";
import { withPackagesLent } from "./workspace/setup.js";
import type { Workspace } from "./workspace/workspace.js";

export const DEFAULT_TIMEOUT_SECONDS = 1800;
const SHELL_FOUND_NOTHING = 127;

export interface TestOptions {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  /** A shell line that prepares the workspace first. */
  setup?: string;
  /** Patterns for the JUnit XML that the command writes. Without them, known runners and TAP are recognised. */
  junit?: readonly string[];
  /** Seconds for the command, and as many for the setup. Default: 1800. */
  timeout?: number;
  /** Default: `process.env`. */
  env?: Environment;
  /** Masks secrets in the captured output. Default: one for `env`. */
  redactor?: Redactor;
  /** From `prepareConfinement`. The workspace is made writable, for the setup too. */
  confine?: Confinement;
}

export interface TestRun {
  /** Exit 0 and no problem; with a report, also a passed test and no failed one. */
  passed: boolean;
  /** Null when there was no report, so that only the exit code speaks. */
  tests: TestResult[] | null;
  /** Why the run is not a whole account of the suite. */
  problem?: { code: "setup_failed" | "launch_failed" | "timed_out" | "killed" | "bad_report"; message: string };
  exitCode: number | null;
  signal: string | null;
  seconds: number;
  /** The setup's, if that failed. */
  stdout: CapturedText;
  stderr: CapturedText;
  /** The line of `stderr` most likely to say what went wrong. */
  complaint: string;
  /** Whether the user's `node_modules` or Python environment served the run. */
  borrowed: boolean;
  /** Whether a process may have outlived the run. */
  escaped: boolean;
}

/** Runs the command on the tree that the workspace holds. */
export async function runTests(workspace: Workspace, options: TestOptions, signal?: AbortSignal): Promise<TestRun> {
  const { setup, junit = [], env: callers = process.env, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const redactor = options.redactor ?? createRedactor({ env: callers });
  const launcher = {
    workspace,
    timeout,
    signal,
    redactor,
    confine: options.confine && around(workspace, options.confine),
  };
  const environment = () =>
    activateVirtualEnv(workspace, withPythonHook(workspace, workspaceEnvironment(workspace, callers)));

  const borrowedActive = borrowActiveEnv(workspace, callers);
  const prepared = setup ? await prepare(launcher, setup, environment()) : undefined;
  if (prepared && (prepared.exitCode !== 0 || prepared.timedOut)) {
    const cause =
      problemOf(prepared, timeout)?.message ?? `it exited with ${prepared.exitCode}${withComplaint(prepared)}`;
    return toRun(prepared, null, { code: "setup_failed", message: `the setup command failed: ${cause}` }, false);
  }
  const [borrowedPackages, borrowedPython] = [
    borrowNodeModules(workspace),
    borrowVirtualEnvs(workspace) || borrowedActive,
  ];
  const env = { ...environment(), ...(borrowedPython && BORROWED_PYTHON) };
  const command = options.command.map((argument) => keepPythonHook(workspace, redirectPaths(workspace, argument)));
  const ready = await (junit.length > 0
    ? expectJunit(workspace, command, env, junit)
    : instrumentRunners(workspace, command, env));

  const tap = new TapReader();
  const ended = await launch(launcher, ready.command, ready.env, (chunk) => tap.write(chunk));
  const report = (await ready.readReport()) ?? tap.end();
  const tests = report ? identify(report.tests, workspace) : null;
  return toRun(ended, tests, problemOf(ended, timeout, report), borrowedPackages || borrowedPython);
}

function around({ root, aside, origin }: Workspace, confine: Confinement): Confinement {
  // The user's tree lends its installed packages, so it must stay in sight even where it lies in /tmp.
  const lender = confine.writable.includes(origin.root) ? [] : [origin.root];
  return {
    ...confine,
    writable: [...confine.writable, dirname(root), aside],
    readOnly: [...lender, ...confine.readOnly],
  };
}

interface Launcher {
  confine: Confinement | undefined;
  workspace: Workspace;
  timeout: number;
  signal: AbortSignal | undefined;
  redactor: Redactor;
}

type Ended = Execution & Pick<TestRun, "stdout" | "stderr">;

async function launch(
  launcher: Launcher,
  command: string[],
  env: Environment,
  onStdout?: (chunk: Buffer) => void,
): Promise<Ended> {
  const { workspace, timeout, signal, redactor, confine } = launcher;
  const [stdout, stderr] = [redactor.capture(), redactor.capture()];
  const execution = await execute({
    command,
    cwd: workspace.dir,
    confine,
    env,
    timeoutMs: timeout * 1000,
    // Nothing in a workspace is worth a long wait for a tidy exit.
    graceMs: 2000,
    signal,
    onStdout(chunk) {
      stdout.write(chunk);
      onStdout?.(chunk);
    },
    onStderr: (chunk) => stderr.write(chunk),
  });
  throwIfInterrupted(signal);
  const folders = [workspace.root, workspace.origin.root];
  const portable = (output: CapturedText) => ({
    ...output,
    text: folders.reduce(
      (text, folder) => replaceFolder(text, folder, "."),
      output.text.replaceAll(workspace.aside, "…"),
    ),
  });
  return { ...execution, stdout: portable(stdout.end()), stderr: portable(stderr.end()) };
}

function prepare(launcher: Launcher, setup: string, env: Environment): Promise<Ended> {
  const command = ["sh", "-c", redirectPaths(launcher.workspace, setup)];
  return withPackagesLent(launcher.workspace, env, (lent) => launch(launcher, command, lent));
}

function problemOf(ended: Ended, timeout: number, report?: Report): TestRun["problem"] {
  if (ended.launchError) return { code: "launch_failed", message: ended.launchError };
  if (ended.timedOut) return { code: "timed_out", message: `it timed out after ${timeout} second(s) and was stopped` };
  if (ended.signal) return { code: "killed", message: `it was killed by ${ended.signal}` };
  if (ended.exitCode === SHELL_FOUND_NOTHING && !report?.tests.length) {
    return { code: "launch_failed", message: `a program was not found${withComplaint(ended)}` };
  }
  return report?.fault ? { code: "bad_report", message: report.fault + withComplaint(ended) } : undefined;
}

/** Node and npm end with a version or a log's path, long after the cause. */
function complaintOf({ stderr }: Ended): string {
  const lines = stderr.text.trim().split("\n");
  return (lines.find((line) => /^(npm )?\W*\w*error\b/i.test(line)) ?? lines.at(-1) ?? "").trim().slice(0, 200);
}

function withComplaint(ended: Ended): string {
  const complaint = complaintOf(ended);
  return complaint && ` (${complaint})`;
}

function toRun(ended: Ended, tests: TestRun["tests"], problem: TestRun["problem"], borrowed: boolean): TestRun {
  const { exitCode, signal, seconds, stdout, stderr, escaped } = ended;
  const has = (outcome: string) => tests?.some((test) => test.outcome === outcome);
  const passed = exitCode === 0 && !problem && (tests === null || (has("passed") === true && !has("failed")));
  const output = { stdout, stderr, complaint: complaintOf(ended) };
  return { passed, tests, ...(problem && { problem }), exitCode, signal, seconds, ...output, borrowed, escaped };
}
