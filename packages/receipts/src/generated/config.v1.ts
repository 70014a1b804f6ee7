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
