// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-qualification.v1.js";

export const codevetterReceiptV1Schema = validate as Schema<CodevetterReceiptV1>;

/**
 * CodeVetter's first qualification receipt. It is read, never written.
 */
export interface CodevetterReceiptV1 {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-qualification.v1";
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * The manifest's digest.
   */
  manifest_sha256: string;
  /**
   * Whether the phases are intended_failure and pass.
   */
  qualified: boolean;
  /**
   * Without the fix.
   */
  baseline: {
    /**
     * How many attempts were made.
     */
    runs: number;
    /**
     * The digest of their result.
     */
    result_sha256: string;
    /**
     * What they came to.
     */
    status: "intended_failure" | "wrong_failure" | "error" | "flaky";
  };
  /**
   * With the fix.
   */
  known_good: {
    /**
     * How many attempts were made.
     */
    runs: number;
    /**
     * The digest of their result.
     */
    result_sha256: string;
    /**
     * What they came to.
     */
    status: "pass" | "check_failure" | "regression" | "error" | "flaky";
  };
  /**
   * What the receipt does not show.
   *
   * @maxItems 50
   */
  limitations: string[];
}
