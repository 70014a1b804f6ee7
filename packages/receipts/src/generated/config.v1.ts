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
 * Paths whose changes are noted but not judged. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings2 = string[];
/**
 * Folder names, skipped by default, that are watched after all. The flag adds to this list.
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
 * Patterns for tests and their data, in place of the usual ones. The flag replaces this list.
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
 * Patterns for the tests to waive. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings8 = string[];
/**
 * Further paths that confined tests may write, relative to this file. The flag adds to this list.
 *
 * @maxItems 10000
 */
export type Strings9 = string[];

/**
 * counterfoil.json: a project's defaults. Each key is named as its flag is.
 */
export interface Config {
  /**
   * For editors; not read.
   */
  $schema?: string;
  declare?: Strings;
  deny?: Strings1;
  ignore?: Strings2;
  watch?: Strings3;
  redact?: Strings4;
  /**
   * Read every file at each snapshot, rather than trust unmoved metadata.
   */
  rehash?: boolean;
  /**
   * Keep the earlier bytes, so that undo and diff can use them.
   */
  undoable?: boolean;
  tests?: Strings5;
  junit?: Strings6;
  /**
   * A shell line that prepares a workspace before each test run.
   */
  setup?: string;
  /**
   * Agents' hooks end each turn that changed files with check, and send the agent back if it fails.
   */
  "check-turns"?: boolean;
  /**
   * The test command of check, as a list of words. No shell reads them.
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
   * Find the test command even where check is given a base.
   */
  detect?: boolean;
  /**
   * Have check judge the index, in place of the working tree.
   */
  staged?: boolean;
  /**
   * Make errors of the warnings that would give REVIEW.
   */
  strict?: boolean;
  accept?: Strings7;
  "allow-test"?: Strings8;
  /**
   * Fail unless a test is red without the change and green with it.
   */
  "require-fix"?: boolean;
  /**
   * Fail if an original test fails, or the runner's configuration changes.
   */
  "frozen-tests"?: boolean;
  /**
   * The seconds for which check may plant mutants, to find weakened and hollow tests. 0 plants none.
   */
  mutate?: number;
  /**
   * Use no cached test results.
   */
  fresh?: boolean;
  /**
   * Let the tests of check write only to their workspace.
   */
  confine?: boolean;
  /**
   * Confine the tests of check, and cut their network too.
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
     * The program and its arguments; no shell reads them. {ref} stands for the evaluator_ref, which is otherwise added at the end.
     *
     * @minItems 1
     */
    command: string[];
    /**
     * A pattern for the JUnit XML that the command writes.
     */
    junit?: string;
    /**
     * A shell line that prepares the workspace before each run, in place of the top-level setup.
     */
    setup?: string;
  }[];
  /**
   * The receipts folder, relative to this file.
   */
  out?: string;
  /**
   * Seconds that a command may take.
   */
  timeout?: number;
}
