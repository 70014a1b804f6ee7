// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-check-result.v1.js";

export const codevetterCheckResultSchema = validate as Schema<CodevetterCheckResult>;

/**
 * All that a CodeVetter driver prints.
 */
export interface CodevetterCheckResult {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-check-result.v1";
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * As the driver was given it.
   */
  acceptance_contract_sha256: string;
  /**
   * One for each check, in any order.
   *
   * @maxItems 200
   *
   * Items: One check.
   */
  results: {
    /**
     * Its id.
     */
    id: string;
    /**
     * error means that the check itself broke.
     */
    status: "pass" | "fail" | "error";
    /**
     * For people.
     */
    message?: string;
  }[];
}
