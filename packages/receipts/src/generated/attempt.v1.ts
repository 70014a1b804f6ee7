// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/attempt.v1.js";

export const attemptReceiptSchema = validate as Schema<AttemptReceipt>;

/**
 * One attempt of one agent at one benchmark task, and its grade.
 */
export interface AttemptReceipt {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.attempt.v1";
  /**
   * unverified for the outcome no_verdict. pass exactly when the outcome is pass, the patch is not empty, and there are results, which all pass.
   */
  status: "pass" | "fail" | "unverified";
  /**
   * The verdict in one line.
   */
  detail: string;
  /**
   * The task.
   */
  task_id: string;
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
   * Whether the corpus kept a receipt that qualifies the task with these inputs.
   */
  task_qualified: boolean;
  /**
   * Which of this agent's attempts at the task, from 1.
   */
  attempt: number;
  /**
   * When the work began, in UTC.
   */
  started_at: string;
  /**
   * When the verdict was reached, in UTC.
   */
  ended_at: string;
  /**
   * The agent, and how its command ended.
   */
  agent: {
    /**
     * Its name on a leaderboard.
     */
    name: string;
    /**
     * Redacted, with {prompt} as it was typed.
     *
     * @minItems 1
     */
    command: string[];
    /**
     * Null if a signal ended it, or it never started.
     */
    exit_code: number | null;
    /**
     * The signal that ended it.
     */
    signal: string | null;
    /**
     * Whether it was stopped at the deadline.
     */
    timed_out: boolean;
    /**
     * How long it took.
     */
    seconds: number;
    stdout: Output;
    stderr: Output1;
  };
  /**
   * What the agent left, as a patch to the base. Unless it is empty, patches/SHA256.patch in the receipts folder holds it.
   */
  patch: {
    /**
     * SHA-256 of its bytes.
     */
    sha256: string;
    /**
     * Its size.
     */
    bytes: number;
  };
  /**
   * What grading came to. no_verdict is a failure to check, and says nothing of the agent.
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
    | "cleanup_failure"
    | "empty_patch"
    | "no_verdict";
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
  /**
   * The tests and runner configuration that the patch changed, and that grading undid.
   */
  restored: string[];
  /**
   * Every reason for the verdict, and what reading the patch found. A pass with a warning is a suspect solution.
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
     * Where the task came from.
     */
    origin?: {
      /**
       * The repository's name, such as owner/name.
       */
      repository: string;
      /**
       * When the fix was made, as an RFC 3339 time in UTC.
       */
      date?: string;
    };
    /**
     * What the attempt took, as the user or the agent states it.
     */
    usage?: {
      /**
       * The model's name.
       */
      model?: string;
      /**
       * Tokens read.
       */
      input_tokens?: number;
      /**
       * Tokens written.
       */
      output_tokens?: number;
      /**
       * The cost in US dollars.
       */
      cost_usd?: number;
    };
    [k: string]: unknown;
  };
  /**
   * Hex SHA-256 of the RFC 8785 form of this receipt without this key.
   */
  sha256: string;
}
/**
 * The agent's.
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
 * The agent's.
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
