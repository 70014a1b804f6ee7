// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-known-good.v1.js";

export const codevetterKnownGoodSchema = validate as Schema<CodevetterKnownGood>;

/**
 * The fix of a CodeVetter task, as whole files.
 */
export interface CodevetterKnownGood {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-known-good.v1";
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * Sorted by path.
   *
   * @minItems 1
   * @maxItems 100
   *
   * Items: One replacement.
   */
  files: {
    /**
     * A file of the fixture.
     */
    path: string;
    /**
     * What it must hold beforehand.
     */
    before_sha256: string;
    /**
     * Its new bytes.
     */
    after_base64: string;
    /**
     * SHA-256 of those bytes.
     */
    after_sha256: string;
  }[];
}
