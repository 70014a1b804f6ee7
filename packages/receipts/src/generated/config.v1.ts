// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/config.v1.js";

export const configSchema = validate as Schema<Config>;

/**
 * The paths that may change. The flag replaces this list; an empty list allows nothing.
 *
 * @maxItems 10000
 */
export type Strings = string[];
/**
 * The paths that must not change. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings1 = string[];
/**
 * Paths whose changes are listed, but never fail the verdict. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings2 = string[];
/**
 * Folders to watch that are skipped by default: node_modules, .venv or .git. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings3 = string[];
/**
 * Regular expressions for further text to mask in receipts. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings4 = string[];
/**
 * Patterns for the files that are tests or test data, in place of the usual names and folders. The flag replaces this list.
 *
 * @maxItems 10000
 */
export type Strings5 = string[];
/**
 * Patterns for the JUnit XML that the test command writes. The flag replaces this list.
 *
 * @maxItems 10000
 */
export type Strings6 = string[];
/**
 * Findings to accept, each as CODE or CODE:PATTERN. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings7 = string[];
/**
 * Patterns for tests whose findings are all accepted. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings8 = string[];
/**
 * Paths where the tests' writes are real, and not thrown away, relative to this file. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings9 = string[];

/**
 * counterfoil.json: a project's defaults. Each key is named as its flag is.
 */
export interface Config {
  /**
   * The schema's address, for editors. Counterfoil does not read it.
   */
  $schema?: string;
  declare?: Strings;
  deny?: Strings1;
  ignore?: Strings2;
  watch?: Strings3;
  redact?: Strings4;
  /**
   * Read every file at each snapshot, even if its size and times are unchanged.
   */
  rehash?: boolean;
  /**
   * Keep a copy of the files as they were, for undo and diff.
   */
  undoable?: boolean;
  tests?: Strings5;
  junit?: Strings6;
  /**
   * A shell command to run before each test run, such as a build.
   */
  setup?: string;
  /**
   * Run check after each turn in which an agent changed files, and send the agent back if the check fails.
   */
  "check-turns"?: boolean;
  /**
   * The test command, as the program and its arguments. It runs without a shell.
   *
   * @minItems 1
   * @maxItems 10000
   */
  test?: string[];
  /**
   * The branch that check compares with, outside a pull request. It is read from the default branch.
   */
  base?: string;
  /**
   * Find the test command if none is named. It is true unless you set it.
   */
  detect?: boolean;
  /**
   * Have check run no tests, and judge only the scope and the text of the change.
   */
  "scope-only"?: boolean;
  /**
   * Check only what is staged, and not the working tree.
   */
  staged?: boolean;
  /**
   * Fail on the warnings that would give REVIEW, and also look for hollow tests and untested code.
   */
  strict?: boolean;
  accept?: Strings7;
  /**
   * Let the author of a pull request accept its findings with the label, if they have write access.
   */
  "lone-maintainer"?: boolean;
  "allow-test"?: Strings8;
  /**
   * Require a test that fails without the change and passes with it.
   */
  "require-fix"?: boolean;
  /**
   * Fail if the old version of a test fails on the new code, or if the runner's settings change.
   */
  "frozen-tests"?: boolean;
  /**
   * How many seconds check may spend on mutants, to find weakened and hollow tests. 0 turns mutants off.
   */
  mutate?: number;
  /**
   * Use no cached test results.
   */
  fresh?: boolean;
  /**
   * Run no test on a machine that has no sandbox.
   */
  confine?: boolean;
  /**
   * Try mutants even on a machine that has no sandbox.
   */
  unconfined?: boolean;
  /**
   * Let mutants reach the network and your Unix sockets, for tests that need a service.
   */
  "allow-services"?: boolean;
  /**
   * Leave the tests no network but a loopback of their own.
   */
  "no-network"?: boolean;
  "allow-write"?: Strings9;
  /**
   * The private key that signs the receipts of check, relative to this file.
   */
  sign?: string;
  /**
   * How spec observe runs an oracle's evaluator_ref. The first entry that matches it is used.
   *
   * @maxItems 1000
   *
   * Items: One way to run oracles.
   */
  evaluators?: {
    /**
     * A pattern for evaluator_ref, written as for declare.
     */
    match: string;
    /**
     * The program and its arguments, which run without a shell. {ref} stands for the evaluator_ref, which is otherwise added at the end.
     *
     * @minItems 1
     */
    command: string[];
    /**
     * A pattern for the JUnit XML that the command writes.
     */
    junit?: string;
    /**
     * A shell command to run before each run, in place of the top-level setup.
     */
    setup?: string;
  }[];
  /**
   * The receipts folder, relative to this file.
   */
  out?: string;
  /**
   * How many seconds a test run, or the command of run, may take.
   */
  timeout?: number;
}
