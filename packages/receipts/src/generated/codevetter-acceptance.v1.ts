// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-acceptance.v1.js";

export const codevetterAcceptanceSchema = validate as Schema<CodevetterAcceptance>;

/**
 * Lower-case words joined by hyphens.
 */
export type Slug = string;

/**
 * The checks of a CodeVetter task, and the program that makes them.
 */
export interface CodevetterAcceptance {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-acceptance.v1";
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * Required checks of which one must fail without the fix, sorted.
   *
   * @minItems 1
   * @maxItems 100
   */
  task_defining_failures: Slug[];
  /**
   * The manifest's, in its order.
   *
   * @minItems 1
   * @maxItems 100
   */
  required_checks: LabelledCheck[];
  /**
   * The manifest's, in its order.
   *
   * @maxItems 100
   */
  regression_checks: LabelledCheck[];
  /**
   * The Node program that prints a check result.
   */
  driver: {
    /**
     * From the manifest's folder.
     */
    path: string;
    /**
     * SHA-256 of its bytes.
     */
    sha256: string;
    /**
     * The deadline of one attempt.
     */
    timeout_ms: number;
  };
  /**
   * Attempts in each phase.
   */
  repetitions: number;
}
/**
 * One check.
 */
export interface LabelledCheck {
  /**
   * Lower-case words joined by hyphens.
   */
  id: string;
  /**
   * For people.
   */
  label: string;
}
