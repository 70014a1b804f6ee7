// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/run.v1.js";

export const runReceiptSchema = validate as Schema<RunReceipt>;

/**
 * What a command, or a period of work, changed in one folder, and whether that stayed in scope.
 */
export interface RunReceipt {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.run.v1";
  /**
   * fail if a change breaches the scope, a write outside is a breach, a finding is an error, or the command never ran. Otherwise unverified if nothing was declared or denied, and pass if both trees were seen. The command's own exit code plays no part.
   */
  status: "pass" | "fail" | "unverified";
  /**
   * The verdict in one line, for people.
   */
  detail: string;
  /**
   * What the work was meant to do, redacted. It is a claim, and may be empty.
   */
  task: string;
  /**
   * The program and its arguments, redacted. Null for a period of work that wrapped no command.
   */
  command: string[] | null;
  /**
   * The agent whose hooks marked the start and end of the work.
   */
  agent?: string;
  /**
   * Null if a signal ended the command, or none ran.
   */
  exit_code: number | null;
  /**
   * The signal that ended the command, such as SIGTERM.
   */
  signal: string | null;
  /**
   * Whether the command was stopped at its deadline.
   */
  timed_out: boolean;
  /**
   * When the first snapshot began, in UTC.
   */
  started_at: string;
  /**
   * When the second snapshot was done, in UTC.
   */
  ended_at: string;
  /**
   * How long the command, or the period of work, took.
   */
  seconds: number;
  /**
   * Null when output was not captured.
   */
  stdout: Output | null;
  /**
   * Null when output was not captured.
   */
  stderr: Output | null;
  /**
   * The rules in force, fixed before the work began.
   */
  scope: {
    /**
     * Patterns for the paths that may change. Null allows all that is not denied; an empty list allows nothing.
     */
    declare: string[] | null;
    /**
     * Patterns for the paths that must not change. They win over every other rule.
     */
    deny: string[];
    /**
     * Patterns for the paths whose changes are noted, not judged.
     */
    ignore: string[];
    /**
     * Names of folders, skipped by default, that were watched.
     */
    watch: string[];
  };
  /**
   * The other settings in force.
   */
  settings: {
    /**
     * The deadline in seconds, if there was one.
     */
    timeout: number | null;
    /**
     * Whether every file was read, rather than only those whose metadata had moved.
     */
    rehash: boolean;
    /**
     * Whether the command was handed the terminal.
     */
    tty: boolean;
    /**
     * Whether the earlier bytes were kept for undo.
     */
    undoable: boolean;
    /**
     * How many redaction patterns the user added. They are not stored, since one may spell out a secret.
     */
    redact_patterns: number;
    /**
     * Whether the command's writes were confined. Absent means false, as do the next two.
     */
    confine?: boolean;
    /**
     * Whether the network was cut.
     */
    no_network?: boolean;
    /**
     * Whether the command was traced.
     */
    trace?: boolean;
    /**
     * The paths outside the folder that could be written, as given, with the home folder as ~.
     */
    allow_write?: string[];
  };
  /**
   * The receipts folder relative to the watched folder, or null if it lies outside. Tree digests leave it out.
   */
  receipts_folder: string | null;
  /**
   * Tree digests of the source.
   */
  tree: {
    /**
     * Before the work; null if that state is unknown.
     */
    before: string | null;
    /**
     * After the work; null if that state is unknown.
     */
    after: string | null;
  };
  /**
   * Every judged change, in scope or not, sorted by the bytes of its path.
   */
  changes: Change[];
  /**
   * What was seen to change but not judged.
   */
  noted: Noted[];
  /**
   * What was not looked into.
   */
  unseen: Unseen[];
  /**
   * What a traced command did beyond the watched folder. Each list is in order of first occurrence.
   */
  outside?: {
    /**
     * The paths that it changed or was kept from changing, at most 1,000 of each outcome.
     *
     * Items: One path.
     */
    writes: {
      /**
       * Absolute and redacted, with the home folder as ~.
       */
      path: string;
      /**
       * The first thing that was done to it.
       */
      action: "write" | "create" | "remove" | "rename" | "link" | "attributes";
      /**
       * A breach fails the verdict. blocked means that confinement refused it. The rest are allowed: by --allow-write, as Python's bytecode, or as temporary.
       */
      outcome: "breach" | "blocked" | "allowed" | "pycache" | "temporary";
    }[];
    /**
     * The addresses that it connected or sent to, or tried to; at most 1,000.
     *
     * Items: One address.
     */
    connections: {
      /**
       * IP:PORT, [IPv6]:PORT or unix:PATH.
       */
      address: string;
      /**
       * Whether it was kept from the real network.
       */
      blocked: boolean;
    }[];
    /**
     * The programs that it started; at most 1,000.
     *
     * Items: One program.
     */
    programs: {
      /**
       * Absolute and redacted, with the home folder as ~.
       */
      path: string;
    }[];
    /**
     * At least this many more entries did not fit.
     */
    omitted: number;
  };
  /**
   * Each breach, and anything else that a reader should know.
   */
  findings: Finding[];
  /**
   * What the verdict does not cover.
   */
  limitations: Limitation[];
  /**
   * Optional keys that later releases add, by name. They are sealed with the rest, never alter the status, and a reader skips those that it does not know.
   */
  extensions?: {
    /**
     * Present where an agent's turn was to end with a check.
     */
    turn?: {
      /**
       * The receipt of that check; null if none was made.
       */
      check_receipt: string | null;
      /**
       * The end of the agent's last message, redacted; null if the agent gave none.
       */
      last_message: string | null;
    };
    [k: string]: unknown;
  };
  /**
   * Hex SHA-256 of the RFC 8785 form of this receipt without this key.
   */
  sha256: string;
}
/**
 * One output stream.
 */
export interface Output {
  /**
   * Redacted. Long output keeps its head and its tail.
   */
  text: string;
  /**
   * How many bytes the command wrote in all.
   */
  bytes: number;
  /**
   * Whether the middle is left out.
   */
  truncated: boolean;
}
/**
 * One path that differs between the two snapshots.
 */
export interface Change {
  /**
   * Relative to the watched folder, with / between names; . is the folder itself. A byte that is not UTF-8 shows as U+FFFD.
   */
  path: string;
  /**
   * The exact bytes of the path, present only when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * mode_changed means that only the permission bits differ.
   */
  kind: "added" | "removed" | "modified" | "renamed" | "mode_changed";
  /**
   * For a rename, the earlier path.
   */
  from?: string;
  /**
   * The exact bytes of the earlier path, present only when they are not UTF-8.
   */
  from_base64?: string;
  /**
   * Null for an addition.
   */
  before: Entry | null;
  /**
   * Null for a removal.
   */
  after: Entry | null;
}
/**
 * What stood at a path.
 */
export interface Entry {
  /**
   * unknown if not even its metadata could be read.
   */
  type: "file" | "symlink" | "directory" | "fifo" | "socket" | "device" | "unknown";
  /**
   * Hex SHA-256 of a file's bytes or a link's target text. Null for other types, and for what could not be read.
   */
  digest: string | null;
  /**
   * In bytes; 0 for what is neither a file nor a link.
   */
  size: number;
  /**
   * The permission bits in octal, such as 0644.
   */
  mode: string;
}
/**
 * Changes that were not judged, at a path or beneath it.
 */
export interface Noted {
  /**
   * Relative to the watched folder, with / between names; . is the folder itself. A byte that is not UTF-8 shows as U+FFFD.
   */
  path: string;
  /**
   * The exact bytes of the path, present only when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * Today one of git_config, empty_folder, same_bytes, pycache, ignored and tool_cache.
   */
  reason: string;
  /**
   * How many changed paths this stands for.
   */
  count: number;
}
/**
 * A path whose content was not observed.
 */
export interface Unseen {
  /**
   * Relative to the watched folder, with / between names; . is the folder itself. A byte that is not UTF-8 shows as U+FFFD.
   */
  path: string;
  /**
   * The exact bytes of the path, present only when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * Today one of git_internals, skipped_folder, receipts_folder, counterfoil_folder and unreadable.
   */
  reason: string;
}
/**
 * One thing that was found.
 */
export interface Finding {
  /**
   * Stable; later releases may add codes.
   */
  code: string;
  /**
   * Only an error fails the verdict.
   */
  severity: "error" | "warning" | "info";
  /**
   * The path that it concerns.
   */
  path?: string;
  /**
   * The exact bytes of the path, present only when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * For people.
   */
  message: string;
  /**
   * What the user may have meant.
   */
  hint?: string;
}
/**
 * One thing that the verdict does not cover.
 */
export interface Limitation {
  /**
   * Stable; later releases may add codes.
   */
  code: string;
  /**
   * For people.
   */
  message: string;
}
