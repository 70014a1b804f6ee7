// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/receipt-evidence.v1.js";

export const receiptEvidenceSchema = validate as Schema<ReceiptEvidence>;

/**
 * A receipt of the Python tool receipt-evidence, which Counterfoil reads and never writes. That tool adds keys without a new version.
 */
export interface ReceiptEvidence {
  /**
   * The part that sha256 covers.
   */
  receipt: {
    /**
     * What the work was meant to do.
     */
    task: string;
    /**
     * The watched folder, as typed.
     */
    watch_dir: string;
    /**
     * The program and its arguments.
     */
    command: string[];
    /**
     * Minus the signal's number if one ended the command; null if it never started.
     */
    exit_code: number | null;
    /**
     * How long the command took.
     */
    seconds: number;
    /**
     * The command's output.
     */
    stdout: string;
    /**
     * The command's error output.
     */
    stderr: string;
    /**
     * Paths, or fnmatch patterns, that may change; null if no scope was given.
     */
    declared_paths: string[] | null;
    /**
     * The changed files, by kind.
     */
    changes: {
      /**
       * New files.
       */
      added: string[];
      /**
       * Files with other content.
       */
      modified: string[];
      /**
       * Files that are gone.
       */
      removed: string[];
      /**
       * Files with other permission bits alone.
       */
      mode_changed?: string[];
      /**
       * Files whose content moved.
       *
       * Items: One move.
       */
      renamed?: {
        /**
         * The earlier path.
         */
        from: string;
        /**
         * The later path.
         */
        to: string;
        [k: string]: unknown;
      }[];
      [k: string]: unknown;
    };
    /**
     * The changed paths outside the scope.
     */
    unexpected: string[];
    /**
     * The changed paths in tagged cache folders, which are not judged.
     */
    cache?: string[];
    /**
     * fail if the command never started or a path is unexpected; else unverified without a scope, and pass with one.
     */
    status: "pass" | "fail" | "unverified";
    /**
     * The verdict in one line.
     */
    detail: string;
    [k: string]: unknown;
  };
  /**
   * Names this format.
   */
  schema_version: 1;
  /**
   * Hex SHA-256 of receipt as Python's json.dumps writes it with indent=2 and sort_keys=True.
   */
  sha256: string;
  /**
   * Unix seconds. Outside sha256.
   */
  written_at: number;
  [k: string]: unknown;
}
