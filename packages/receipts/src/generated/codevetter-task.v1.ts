// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-task.v1.js";

export const codevetterTaskSchema = validate as Schema<CodevetterTask>;

/**
 * Lower-case words joined by hyphens.
 */
export type Slug = string;

/**
 * The manifest of a CodeVetter task. Its paths start at its own folder.
 */
export interface CodevetterTask {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task.v1";
  /**
   * The task's id.
   */
  task_id: string;
  /**
   * For people.
   */
  title: string;
  /**
   * The kind of surface under test.
   */
  lane: "browser" | "api";
  /**
   * The fixture's language.
   */
  runtime: "typescript" | "node";
  /**
   * The family of the bug.
   */
  category: string;
  /**
   * How the bug shows.
   */
  failure_mode: string;
  /**
   * The task's files.
   */
  artifacts: {
    fixture: PinnedFile;
    task_packet: PinnedFile1;
    acceptance_contract: PinnedFile2;
    known_good_patch: PinnedFile3;
  };
  /**
   * Checks that a solution must pass, sorted.
   *
   * @minItems 1
   * @maxItems 100
   */
  required_checks: Slug[];
  /**
   * Checks that pass before and after, sorted.
   *
   * @maxItems 100
   */
  regression_checks: Slug[];
  /**
   * Where the task comes from.
   */
  provenance: {
    /**
     * Whether the corpus's authors wrote it.
     */
    kind: "owned" | "external";
    /**
     * OWNER/NAME.
     */
    repository: string;
    /**
     * A commit there.
     */
    revision: string;
    /**
     * Needed for an external task.
     */
    source_url?: string;
  };
  /**
   * Its terms.
   */
  license: {
    /**
     * An SPDX expression.
     */
    spdx: string;
    /**
     * The credit to keep.
     */
    notice: string;
  };
}
/**
 * The files that an agent starts from.
 */
export interface PinnedFile {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
/**
 * The prompt.
 */
export interface PinnedFile1 {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
/**
 * The checks and their driver.
 */
export interface PinnedFile2 {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
/**
 * The fix.
 */
export interface PinnedFile3 {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
