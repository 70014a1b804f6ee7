// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/open-work.v1.js";

export const openWorkSchema = validate as Schema<OpenWork>;

/**
 * The subagents and commands that it started and that are not known to have ended.
 */
export type Strings = string[];
/**
 * Paths that changed after the session's last turn and before this one.
 */
export type Strings1 = string[];
/**
 * The tests that are known to fail on the head.
 */
export type Strings2 = string[];
/**
 * The tests that earlier turns broke and left.
 */
export type Strings3 = string[];
/**
 * The warnings for which the agent has been sent back once.
 */
export type Strings4 = string[];

/**
 * The record of a period of work that begin, or an agent's hook, has opened. It lives in the user's state folder.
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
    /**
     * Whether the agent has stopped while work that it started still runs. The turn is then not over.
     */
    waiting?: boolean;
    running?: Strings;
    between?: Strings1;
    /**
     * How many characters of its text the agent had sent at its last stop, if each stop repeats them.
     */
    heard?: number;
    /**
     * The end of the agent's latest message, redacted, if its stop event does not hold that.
     */
    said?: string;
    /**
     * counterfoil.json as it stood when the rules were read, if it sets check-turns.
     */
    check_config?: {
      [k: string]: unknown;
    };
    tests?: TurnTests;
    /**
     * The git worktrees that the session has made or entered. Each is judged as a root of its own.
     *
     * Items: One worktree.
     */
    worktrees?: {
      /**
       * The real path of the project's folder in it.
       */
      root: string;
      /**
       * The name of the file beside this one that holds its first snapshot.
       */
      baseline: string;
      /**
       * The commit that it was made from, if it was made in this turn.
       */
      made_from: string | null;
      tests?: TurnTests;
    }[];
  };
}
/**
 * Where the check of a turn's tests stands, under check-turns.
 */
export interface TurnTests {
  /**
   * The git tree that the check starts from, or null if none could be made.
   */
  base: string | null;
  /**
   * The git tree that findings and failing are about. At first it is the base.
   */
  head: string | null;
  /**
   * The folder's tree digest when it held that tree.
   */
  digest: string;
  /**
   * The file name of this turn's latest check receipt, if it has one.
   */
  receipt: string | null;
  /**
   * What the turn's receipt is to say of the tests.
   *
   * Items: As in a run receipt.
   */
  findings: {
    /**
     * Stable.
     */
    code: string;
    /**
     * Only an error fails the turn.
     */
    severity: "error" | "warning" | "info";
    /**
     * The path that it concerns.
     */
    path?: string;
    /**
     * For people.
     */
    message: string;
    /**
     * What to do.
     */
    hint?: string;
  }[];
  failing: Strings2;
  left: Strings3;
  raised: Strings4;
}
