import type { Confinement, SandboxKind } from "@counterfoil/exec/internal";
import type { CapturedText, Redactor } from "@counterfoil/redact/internal";
import type { Results, TestRef, TestResult } from "@counterfoil/runners/internal";
import type { Replay } from "./mutants/surroundings.js";
import type { Problem } from "./problems.js";
import type { Environment } from "./trees/git.js";

export const DEFAULT_TIMEOUT_SECONDS = 1800;

export interface TestOptions {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  /** A shell line that prepares the workspace first. It runs once for each tree. */
  setup?: string;
  /** Patterns for the JUnit XML that the command writes. Without them, known runners and TAP are recognised. */
  junit?: readonly string[];
  /** Seconds for the command, and as many for the setup. Default: 1800. */
  timeout?: number;
  /** Default: `process.env`. */
  env?: Environment;
  /** Masks secrets in the captured output. Default: one for `env`. */
  redactor?: Redactor;
  /** From `prepareSandbox`: what the tests may reach besides the usual. */
  confine?: Confinement;
  /** Runs these tests and few others. A runner that cannot select runs them all. */
  only?: readonly TestRef[];
  /** Runs the tests of these packages of a workspace, and builds only what they need. Default: those that `only` names. */
  packages?: readonly string[] | "all";
  /** The trees on which each known linter just succeeds. */
  unlinted?: ReadonlySet<string>;
  /** Gives the run's `loaded`. */
  logsLoads?: boolean;
  /** Gives the run's `replay`. */
  keepsReplay?: boolean;
}

export interface TestRun extends Partial<Pick<Results, "stoppedEarly" | "cutFiles" | "runners" | "installed">> {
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
  /**
   * The files that Node or Python ran as code: from the project's folder, or absolute if they lie outside the workspace.
   * `isNew` is set for one that the command or its setup wrote. `threads` tells apart the threads of Node that ran it.
   */
  loaded?: { path: string; isNew: boolean; threads: string[] }[];
  /** It holds the environment, secrets and all, so it is never stored. */
  replay?: Replay;
  /** The protection that was in force. */
  sandbox: SandboxKind;
  /** Whether a process may have outlived the run. */
  escaped: boolean;
  /** Set where only some tests were asked for. */
  selected?: boolean;
  /** Set where this is an earlier run, taken from the cache: when it was made, in UTC. */
  cachedAt?: string;
}
