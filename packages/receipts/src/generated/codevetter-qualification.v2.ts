// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-qualification.v2.js";

export const codevetterReceiptSchema = validate as Schema<CodevetterReceipt>;

/**
 * Whether a CodeVetter task fails without its fix and passes with it.
 */
export interface CodevetterReceipt {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-qualification.v2";
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * The manifest's digest.
   */
  manifest_sha256: string;
  /**
   * The fixture's.
   */
  fixture_sha256: string;
  /**
   * The acceptance contract's.
   */
  acceptance_contract_sha256: string;
  /**
   * The fix's.
   */
  known_good_sha256: string;
  /**
   * A workspace held the fixture and the prompt, and no more.
   */
  workspace_policy: "public_fixture_and_task_packet_v1";
  /**
   * Whether the three statuses are intended_failure, pass and complete.
   */
  qualified: boolean;
  baseline: Phase;
  known_good: Phase1;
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
   * What the receipt does not show.
   *
   * @maxItems 50
   */
  limitations: string[];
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
   * @minItems 2
   * @maxItems 5
   *
   * Items: One run of the driver.
   */
  attempts: {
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
  }[];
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
   * @minItems 2
   * @maxItems 5
   *
   * Items: One run of the driver.
   */
  attempts: {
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
  }[];
}
