// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/undo.v1.js";

export const undoRecordSchema = validate as Schema<UndoRecord>;

/**
 * What undo needs beyond a run receipt. It lives in the user's state folder, named by that receipt's sha256.
 */
export interface UndoRecord {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.undo.v1";
  /**
   * The real path of the watched folder.
   */
  root: string;
  /**
   * The user's own redaction patterns that were in force, which diff applies again.
   *
   * Items: A regular expression.
   */
  redact?: string[];
  /**
   * The folders that the work created.
   */
  folders_added: Folder[];
  /**
   * The folders that the work removed.
   */
  folders_removed: Folder[];
}
/**
 * One folder.
 */
export interface Folder {
  /**
   * Relative to the watched folder.
   */
  path: string;
  /**
   * The exact bytes, when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * Its permission bits in octal.
   */
  mode: string;
}
