// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-fixture.v1.js";

export const codevetterFixtureSchema = validate as Schema<CodevetterFixture>;

/**
 * The files that an agent starts from, in a CodeVetter task.
 */
export interface CodevetterFixture {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-fixture.v1";
  /**
   * Sorted by path.
   *
   * @minItems 1
   * @maxItems 100
   *
   * Items: One file.
   */
  files: {
    /**
     * In the workspace; never TASK.md.
     */
    path: string;
    /**
     * Its bytes.
     */
    content_base64: string;
    /**
     * SHA-256 of those bytes.
     */
    sha256: string;
  }[];
}
