// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/observation.v1.js";

export const observationReceiptSchema = validate as Schema<ObservationReceipt>;

/**
 * What the oracles of an AssuranceSpec did on one source tree, and under their falsifiers.
 */
export interface ObservationReceipt {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.observation.v1";
  /**
   * pass if there is an observation, each one is CONFIRMED, and no finding is an error. Otherwise fail.
   */
  status: "pass" | "fail";
  /**
   * The verdict in one line, for people.
   */
  detail: string;
  /**
   * When the tree was first read, in UTC.
   */
  started_at: string;
  /**
   * When the last run was over, in UTC.
   */
  ended_at: string;
  /**
   * The spec whose obligations were run. With extensions.specs, this and subject name the one file of criteria or, for several, the root and the SHA-256 of their LF-ended lines of digest, space and path.
   */
  assurance_spec: {
    /**
     * Relative to the root.
     */
    path: string;
    /**
     * Its assurance_spec_id.
     */
    id: string;
    /**
     * Its assurance_revision.
     */
    revision: number;
    /**
     * SHA-256 of its bytes.
     */
    document_digest: string;
  };
  /**
   * The ProductSpec that the spec was bound to.
   */
  subject: {
    /**
     * Relative to the root.
     */
    path: string;
    /**
     * Its spec_revision.
     */
    revision: number;
    /**
     * SHA-256 of its bytes.
     */
    document_digest: string;
  };
  /**
   * Tree digests of the root.
   */
  tree: {
    /**
     * The source that was observed.
     */
    digest: string;
    /**
     * Present if git tracks files that the tree digest leaves out. The observation is stale once they change.
     */
    tracked_ignored?: {
      /**
       * Those files, from the root.
       */
      paths: string[];
      /**
       * Hex SHA-256 of one LF-ended line per path: the hex SHA-256 of its content or link text, or nothing if it has neither.
       */
      digest: string;
    };
    /**
     * The same, leaving out files named *.agent-run.json, so that a report written afterwards can be set beside this receipt.
     */
    without_agent_runs: string;
  };
  /**
   * The receipts folder relative to the root, or null if it lies outside. Tree digests leave it out.
   */
  receipts_folder: string | null;
  /**
   * The settings in force.
   */
  settings: {
    /**
     * Seconds that each run could take.
     */
    timeout: number;
  };
  /**
   * Every criterion of the spec, observed or not.
   *
   * Items: One criterion.
   */
  criteria: {
    /**
     * Its id in the ProductSpec. With extensions.specs, a number that counts the criteria of all files, such as C-1.
     */
    id: string;
    /**
     * Its text, redacted.
     */
    text: string;
    /**
     * Every obligation that cites it.
     *
     * Items: One obligation.
     */
    obligations: {
      /**
       * Its id.
       */
      id: string;
      /**
       * Where it must be observed.
       */
      environment_refs: string[];
    }[];
  }[];
  /**
   * One for each obligation that was run.
   */
  observations: Observation[];
  /**
   * Why an obligation is not confirmed, and anything else that a reader should know.
   *
   * Items: One thing that was found.
   */
  findings: {
    /**
     * Stable; later releases may add codes.
     */
    code: string;
    /**
     * Only an error fails the verdict.
     */
    severity: "error" | "warning" | "info";
    /**
     * The obligation that it concerns.
     */
    obligation_id?: string;
    /**
     * The path that it concerns.
     */
    path?: string;
    /**
     * For people.
     */
    message: string;
  }[];
  /**
   * What the verdict does not cover.
   *
   * Items: One thing that the verdict does not cover.
   */
  limitations: {
    /**
     * Stable; later releases may add codes.
     */
    code: string;
    /**
     * For people.
     */
    message: string;
  }[];
  /**
   * Optional keys that later releases add, by name. They are sealed with the rest, never alter the status, and a reader skips those that it does not know.
   */
  extensions?: {
    /**
     * Written by spec prove, which has no AssuranceSpec: the files whose criteria were observed.
     *
     * Items: One file of criteria.
     */
    specs?: {
      /**
       * Relative to the root.
       */
      path: string;
      /**
       * True for a file of an OpenSpec change that has not shipped.
       */
      pending?: boolean;
      /**
       * Such as kiro; later releases may add formats.
       */
      format: string;
      /**
       * SHA-256 of its bytes.
       */
      document_digest: string;
      /**
       * In the order of the file.
       *
       * Items: One criterion.
       */
      criteria: {
        /**
         * The format's own id, redacted. It need not be unique.
         */
        id: string;
        /**
         * Its text, redacted.
         */
        text: string;
        /**
         * Where it stands in the file.
         */
        line: number;
        /**
         * For a criterion with no test: the tests that were only proposed for it. They were not run.
         */
        proposed?: string[];
        /**
         * Whether its box is ticked, if it has one. That is only a claim.
         */
        ticked?: boolean;
        /**
         * The tests that cite it.
         */
        tests: string[];
        /**
         * Names its entry in observations. Absent if no test cites it.
         */
        obligation_id?: string;
      }[];
    }[];
    /**
     * The planted falsifiers that were caught.
     *
     * Items: One mutant, and the test that caught it.
     */
    mutants?: {
      /**
       * The observation that it confirms.
       */
      obligation_id: string;
      /**
       * The file in which it was planted.
       */
      path: string;
      /**
       * Its line there.
       */
      line: number;
      /**
       * The edit in words, redacted.
       */
      description: string;
      /**
       * Where the replaced text starts, in UTF-16 code units.
       */
      start: number;
      /**
       * Where it ends.
       */
      end: number;
      /**
       * What took its place, redacted.
       */
      replacement: string;
      /**
       * The test whose assertion failed.
       */
      test: string;
      /**
       * What that assertion said, redacted.
       */
      message: string;
      /**
       * How many other mutants were in the same run, in code that this test does not run.
       */
      planted_with: number;
    }[];
    [k: string]: unknown;
  };
  /**
   * Hex SHA-256 of the RFC 8785 form of this receipt without this key.
   */
  sha256: string;
}
/**
 * One obligation's oracle, run on the tree and then under its falsifier.
 */
export interface Observation {
  /**
   * Its id in the spec.
   */
  obligation_id: string;
  /**
   * Those of its environments that the caller said this machine stands for.
   *
   * @minItems 1
   */
  environment_refs: string[];
  /**
   * REFUTED if the oracle's run has no problem, ran a test, and has a failure that is not a file which would not load. CONFIRMED if that run has no problem, exited 0, passed a test and failed nothing, and the falsifier's run has no problem, did not exit 0, and failed something that had passed, other than by not loading. Otherwise INCONCLUSIVE.
   */
  observation: "CONFIRMED" | "REFUTED" | "INCONCLUSIVE";
  /**
   * Null when CONFIRMED. Otherwise a code, such as oracle_failed or oracle_survived; later releases may add codes.
   */
  cause: string | null;
  /**
   * The check.
   */
  oracle: {
    /**
     * Its file, relative to the root, or one test in it as FILE::NAME. With extensions.specs, the first test that cites the criterion.
     */
    evaluator_ref: string;
    /**
     * The program and its arguments, redacted; null if none applied.
     */
    command: string[] | null;
    /**
     * On the tree as it was; null if it could not be run.
     */
    run: OracleRun | null;
  };
  /**
   * The known fault.
   */
  falsifier: {
    /**
     * As the spec names it.
     */
    kind: string;
    /**
     * Its patch, file or folder, relative to the root. For planted_mutant, the file or folder in which mutants could be planted.
     */
    ref: string;
    /**
     * The same command with the fault in place; null if it was not run.
     */
    run: OracleRun | null;
  };
}
/**
 * One run of an oracle.
 */
export interface OracleRun {
  /**
   * Null if a signal ended it, or it never started.
   */
  exit_code: number | null;
  /**
   * Why the run is not a whole account, such as timed_out; null if it is.
   */
  problem: string | null;
  /**
   * How long it took.
   */
  seconds: number;
  /**
   * The oracle's own tests; null if the command gave no report.
   */
  tests:
    | {
        /**
         * The runner's name for it, redacted.
         */
        id: string;
        /**
         * What the runner reported.
         */
        outcome: "passed" | "failed" | "skipped";
        /**
         * Set where the entry stands for a whole file or group, not a test. unloadable: it failed before any test ran.
         */
        group?: "ran" | "unloadable";
      }[]
    | null;
  stdout?: OracleOutput;
  stderr?: OracleOutput1;
}
/**
 * Kept only when the obligation is not confirmed.
 */
export interface OracleOutput {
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
 * Kept only when the obligation is not confirmed.
 */
export interface OracleOutput1 {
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
