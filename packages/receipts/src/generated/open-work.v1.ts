// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/open-work.v1.js";

export const openWorkSchema = validate as Schema<OpenWork>;

/**
 * The record of a stretch of work that begin, or an agent's hook, has opened. It lives in the user's state folder.
 */
export interface OpenWork {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.open-work.v1";
  /**
   * The real path of the watched folder.
   */
  root: string;
  /**
   * When the baseline was taken, in UTC.
   */
  started_at: string;
  /**
   * The name of the file beside this one that holds the first snapshot, or null if none was taken.
   */
  baseline: string | null;
  /**
   * The size of the receipts folder's ledger when it was last seen whole.
   */
  ledger_bytes?: number;
  /**
   * The settings as they stood when the work began.
   */
  rules: {
    /**
     * What the work is meant to do, redacted.
     */
    task: string;
    /**
     * The real path of the receipts folder.
     */
    out: string;
    /**
     * As in a run receipt.
     */
    scope: {
      /**
       * The paths that may change; null for all.
       */
      declare: string[] | null;
      /**
       * The paths that must not change.
       */
      deny: string[];
      /**
       * The paths whose changes are only noted.
       */
      ignore: string[];
      /**
       * Skipped folder names that are watched after all.
       */
      watch: string[];
    };
    /**
     * The user's own redaction patterns.
     */
    redact: string[];
    /**
     * Whether every file is read.
     */
    rehash: boolean;
    /**
     * Whether earlier bytes are kept.
     */
    undoable: boolean;
  };
  /**
   * Present when an agent's hooks keep this record.
   */
  turn?: {
    /**
     * The agent that last sent an event.
     */
    agent: string;
    /**
     * That agent's session id.
     */
    session: string;
    /**
     * The agent's own id for the turn, where it sends one.
     */
    id: string | null;
    /**
     * The sessions whose turn has begun and not ended.
     */
    working: string[];
    /**
     * Whether the baseline is where the last receipt ended.
     */
    judged: boolean;
    /**
     * How often the agent has been sent back in this turn.
     */
    blocks: number;
    /**
     * The paths that it was told to put right, which it may therefore edit.
     */
    sent_back: string[];
    /**
     * The start of the begin that the rules came from, or null if they came from counterfoil.json.
     */
    begun_at: string | null;
    /**
     * The digest of counterfoil.json when the last turn ended, by which an edit between turns is told from the agent's own.
     */
    config_sha256: string | null;
  };
}
