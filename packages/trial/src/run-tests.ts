import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Confinement } from "@counterfoil/exec";
import { type CapturedText, createRedactor, type Redactor } from "@counterfoil/redact";
import { instrument, type Results, type TestRef, type TestResult, type Tree } from "@counterfoil/runners";
import { type Ended, launch } from "./launch.js";
import { complaintOf, type Problem, problemOf, setupProblem } from "./problems.js";
import { type Environment, fromBytes } from "./trees/git.js";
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
  /** Runs these tests and few others. A runner that cannot select runs them all. */
  only?: readonly TestRef[];
}

export interface TestRun
  extends Partial<Pick<Results, "stoppedEarly" | "cutFiles" | "runners" | "tapPoints" | "installed">> {
  /** Exit 0 and no problem; with a report, also a passed test and no failed one. */
  passed: boolean;
  /** Null when there was no report, so that only the exit code speaks. */
  tests: TestResult[] | null;
  /** Why the results are incomplete. */
  problem?: Problem;
  exitCode: number | null;
  signal: string | null;
  seconds: number;
  /** The setup's, if that failed. */
  stdout: CapturedText;
  stderr: CapturedText;
  /** The line of `stderr` most likely to say what went wrong. */
  complaint: string;
  /** Whether the run used the user's `node_modules` or Python environment. */
  borrowed: boolean;
  /** Whether a process may have outlived the run. */
  escaped: boolean;
  /** Set where only some tests were asked for. */
  selected?: boolean;
  /** Set where this is an earlier run, taken from the cache: when it was made, in UTC. */
  cachedAt?: string;
}

/** Runs the command on the tree that the workspace holds. */
export async function runTests(workspace: Workspace, options: TestOptions, signal?: AbortSignal): Promise<TestRun> {
  const { setup, only, confine, junit = [], env: callers = process.env, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const redactor = options.redactor ?? createRedactor({ env: callers });
  const launcher = { workspace, timeout, signal, redactor, confine };
  const environment = () =>
    activateVirtualEnv(workspace, withPythonHook(workspace, workspaceEnvironment(workspace, callers)));

  const borrowedActive = borrowActiveEnv(workspace, callers);
  if (setup) {
    const line = ["sh", "-c", redirectPaths(workspace, setup)];
    const prepared = await withPackagesLent(workspace, environment(), (env) => launch(launcher, line, env));
    const problem = setupProblem(prepared, timeout);
    if (problem) return toRun(prepared, null, problem, false);
  }
  const borrowedPackages = borrowNodeModules(workspace);
  const borrowedPython = borrowVirtualEnvs(workspace) || borrowedActive;
  const { dir, root, scratch, cache } = workspace;
  const ready = await instrument({
    ...{ dir, cache, only, scratch, tree: filesOf(workspace) },
    command: options.command.map((argument) => keepPythonHook(workspace, redirectPaths(workspace, argument))),
    env: { ...environment(), ...(borrowedPython && BORROWED_PYTHON) },
    junit: junit.map((pattern) => redirectPaths(workspace, pattern)),
    portable: (text) => replaceFolder(text.replaceAll(`${dir}/`, ""), root, relative(dir, root) || "."),
  });

  const ended = await launch(launcher, ready.command, ready.env, ready.onStdout);
  const results = await ready.read(`${ended.stdout.text}\n${ended.stderr.text}`, ended.exitCode);
  const { fault: _, unfinished = [], tests: reported, installed = [], ...facts } = results ?? {};
  // The test that was running at the deadline may not be the slow one, so it is not counted as failed.
  const tests = reported
    ?.filter((test) => !ended.timedOut || !unfinished.includes(test))
    .map((test) => (test.message ? { ...test, message: redactor.text(test.message) } : test));
  return {
    ...toRun(ended, tests ?? null, problemOf(ended, timeout, results), borrowedPackages || borrowedPython),
    ...facts,
    installed: installed.filter((folder) => !folder.startsWith(`${root}/`)),
    ...(only && { selected: true }),
  };
}

function filesOf({ entries, origin, dir }: Workspace): Tree {
  const prefix = origin.prefix && `${origin.prefix}/`;
  const paths = entries.map(({ name }) => fromBytes(name));
  return {
    paths: paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
    read: (path) => readFile(join(dir, path)).catch(() => undefined),
  };
}

function toRun(ended: Ended, tests: TestRun["tests"], problem: TestRun["problem"], borrowed: boolean): TestRun {
  const { exitCode, signal, seconds, stdout, stderr, escaped } = ended;
  const has = (outcome: string) => tests?.some((test) => test.outcome === outcome);
  const passed = exitCode === 0 && !problem && (tests === null || (has("passed") === true && !has("failed")));
  const output = { stdout, stderr, complaint: complaintOf(ended) };
  return { passed, tests, ...(problem && { problem }), exitCode, signal, seconds, ...output, borrowed, escaped };
}
