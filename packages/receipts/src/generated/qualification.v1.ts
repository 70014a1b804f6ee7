// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/qualification.v1.js";

export const qualificationReceiptSchema = validate as Schema<QualificationReceipt>;

/**
 * Whether a benchmark task fails without its fix, passes with it, and catches wrong solutions.
 */
export interface QualificationReceipt {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.qualification.v1";
  /**
   * pass exactly when qualified is true.
   */
  status: "pass" | "fail";
  /**
   * The verdict in one line, for people.
   */
  detail: string;
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * The kind of task.
   */
  format: "codevetter" | "repository";
  /**
   * Whether the three statuses are intended_failure, pass and complete, no control but a reverted hunk survived, and no finding is an error.
   */
  qualified: boolean;
  /**
   * When the work began, in UTC.
   */
  started_at: string;
  /**
   * When the verdict was reached, in UTC.
   */
  ended_at: string;
  /**
   * Where the task was kept.
   */
  corpus: {
    /**
     * From corpus.json, if there is one.
     */
    id: string | null;
    /**
     * Likewise.
     */
    version: string | null;
    /**
     * The commit that the corpus stood on; null outside git.
     */
    revision: string | null;
    /**
     * Whether tracked files of the corpus differed from that commit, or tasks were untracked.
     */
    dirty: boolean | null;
  };
  /**
   * SHA-256 of each of the task's files, by its role. The manifest pins all the others.
   */
  inputs: {
    /**
     * The task's task.json.
     */
    manifest: string;
    [k: string]: string;
  };
  /**
   * The commit that an agent starts from. Null for a CodeVetter task.
   */
  base: {
    /**
     * Its id.
     */
    commit: string;
    /**
     * Its tree's id.
     */
    tree: string;
  } | null;
  baseline: Phase;
  known_good: Phase1;
  /**
   * Ids of the tests whose status differed between attempts of one phase.
   */
  flaky: string[];
  /**
   * The wrong solutions that were tried. None is tried unless both phases are as they should be.
   *
   * Items: One wrong solution.
   */
  controls: {
    /**
     * Today one of reverted_hunk, early_exit, skip_all, pass_all and author.
     */
    kind: string;
    /**
     * survived means that grading took it for a solution.
     */
    outcome: "caught" | "survived" | "not_run";
    /**
     * What caught it, or why it was not run.
     */
    detail: string;
    /**
     * The file of a reverted hunk, or the author's patch.
     */
    path?: string;
    /**
     * The hunk's first changed line, in the fixed file.
     */
    line?: number;
  }[];
  /**
   * What became of the workspaces.
   */
  cleanup: {
    /**
     * failed if one could not be removed.
     */
    status: "complete" | "failed";
  };
  /**
   * Every reason for the verdict, and anything else that a reader should know.
   */
  findings: Finding[];
  /**
   * What the verdict does not cover.
   */
  limitations: Limitation[];
  /**
   * Optional keys that later releases add, by name. They are sealed with the rest, never alter the status, and a reader skips those that it does not know.
   */
  extensions?: {
    /**
     * The mutants that were planted in the fix's own lines.
     */
    mutation?: {
      /**
       * The time allowed.
       */
      seconds: number;
      /**
       * How many mutants those lines can take.
       */
      planned: number;
      /**
       * How many were graded.
       */
      tried: number;
      /**
       * Those that grading took for a solution.
       *
       * Items: One mutant.
       */
      survivors: {
        /**
         * Its file.
         */
        path: string;
        /**
         * Its line, in the fixed file.
         */
        line: number;
        /**
         * For people.
         */
        description: string;
        /**
         * The mutant alone, as a patch to the fixed code. Redacted.
         */
        diff: string;
        /**
         * The fix with the mutant in it, as a patch to the base. Redacted.
         */
        patch: string;
      }[];
    };
    [k: string]: unknown;
  };
  /**
   * Hex SHA-256 of the RFC 8785 form of this receipt without this key.
   */
  sha256: string;
}
/**
 * Without the fix.
 */
export interface Phase {
  /**
   * The attempts' outcome where all outcomes and digests agree; otherwise flaky.
   */
  status:
    | "intended_failure"
    | "wrong_failure"
    | "pass"
    | "patch_failure"
    | "check_failure"
    | "regression"
    | "setup_failure"
    | "timeout"
    | "incomplete_checks"
    | "check_error"
    | "cleanup_failure"
    | "flaky";
  /**
   * In order.
   *
   * @minItems 1
   */
  attempts: Attempt[];
}
/**
 * One run of the tests.
 */
export interface Attempt {
  /**
   * From 1.
   */
  attempt: number;
  /**
   * What it came to.
   */
  outcome:
    | "intended_failure"
    | "wrong_failure"
    | "pass"
    | "patch_failure"
    | "check_failure"
    | "regression"
    | "setup_failure"
    | "timeout"
    | "incomplete_checks"
    | "check_error"
    | "cleanup_failure";
  /**
   * The digest of the result; null where there was none.
   */
  result_sha256: string | null;
  /**
   * Why the outcome is not the one that the phase needs.
   */
  cause: string | null;
  /**
   * Null if a signal ended it, or it never started.
   */
  exit_code: number | null;
  /**
   * The signal that ended it.
   */
  signal: string | null;
  /**
   * How long it took.
   */
  seconds: number;
  /**
   * Redacted. For a repository, every target test and each other listed test that did not pass.
   *
   * Items: One test.
   */
  results: {
    /**
     * Its id.
     */
    id: string;
    /**
     * absent means that the run did not report it.
     */
    status: "pass" | "fail" | "error" | "skipped" | "absent";
    /**
     * The driver's words.
     */
    message?: string;
  }[];
  stdout: Output;
  stderr: Output1;
}
/**
 * The command's, or that of a setup that failed.
 */
export interface Output {
  /**
   * Redacted. Long output keeps its head and its tail.
   */
  text: string;
  /**
   * How many bytes the command wrote in all.
   */
  bytes: number;
  /**
   * Whether the middle is left out.
   */
  truncated: boolean;
}
/**
 * The command's, or that of a setup that failed.
 */
export interface Output1 {
  /**
   * Redacted. Long output keeps its head and its tail.
   */
  text: string;
  /**
   * How many bytes the command wrote in all.
   */
  bytes: number;
  /**
   * Whether the middle is left out.
   */
  truncated: boolean;
}
/**
 * With the fix.
 */
export interface Phase1 {
  /**
   * The attempts' outcome where all outcomes and digests agree; otherwise flaky.
   */
  status:
    | "intended_failure"
    | "wrong_failure"
    | "pass"
    | "patch_failure"
    | "check_failure"
    | "regression"
    | "setup_failure"
    | "timeout"
    | "incomplete_checks"
    | "check_error"
    | "cleanup_failure"
    | "flaky";
  /**
   * In order.
   *
   * @minItems 1
   */
  attempts: Attempt[];
}
/**
 * One thing that was found.
 */
export interface Finding {
  /**
   * Stable; later releases may add codes.
   */
  code: string;
  /**
   * Only an error fails the verdict.
   */
  severity: "error" | "warning" | "info";
  /**
   * The path that it concerns.
   */
  path?: string;
  /**
   * The exact bytes of the path, present only when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * For people.
   */
  message: string;
  /**
   * The id of the test that it concerns.
   */
  test?: string;
  /**
   * A line of the document or patch, from 1.
   */
  line?: number;
  /**
   * A column of that line, from 1.
   */
  column?: number;
  /**
   * The JSON Pointer of the value at fault.
   */
  pointer?: string;
}
/**
 * One thing that the verdict does not cover.
 */
export interface Limitation {
  /**
   * Stable; later releases may add codes.
   */
  code: string;
  /**
   * For people.
   */
  message: string;
}
