import type { Confinement } from "../confinement.js";

/** `overlay` throws writes away. The others only refuse them, but for `none`. */
export type SandboxKind = "overlay" | "bubblewrap" | "landlock" | "seatbelt" | "none";

/** What a run wrote: for each folder that was covered, the folder that took its writes. */
export type Writes = ReadonlyMap<string, string>;

/** The surroundings of one run of code that nobody has read. Paths are real and absolute. */
export interface Sandbox extends Pick<Confinement, "writable" | "hidden" | "network"> {
  kind: SandboxKind;
  /** An empty private folder, which takes all that the run writes. The caller removes it. */
  folder: string;
  /** Folders that the run must be able to read, even inside one that is hidden. */
  guarded: string[];
  /** For a mutant: caps its memory and processes, and cuts it off from services unless the user has allowed them. */
  capped?: boolean;
  /** Whether it may reach the user's Unix sockets and local ports. Default: as `network`. */
  services?: boolean;
  /** Only an overlay can show these. */
  view?: View;
}

/** How the file system is to differ from the real one. */
export interface View {
  /** Each of these folders shows the listed ones instead, the first on top. A whiteout in one hides a name below. */
  stacks: ReadonlyMap<string, readonly string[]>;
  /** What earlier runs wrote, the latest first. */
  earlier: readonly Writes[];
  /** Laid over all else. */
  top?: Writes;
  /** Each of these folders shows those `below`, and keeps its writes in `upper`, for the next run. */
  kept: ReadonlyMap<string, { upper: string; below: readonly string[] }>;
}

/** The programs that stand before a command, and what the command then needs in its environment. */
export interface Entrance {
  wrapper: string[];
  env?: Record<string, string>;
  writes?: Writes;
}

/** The command's stderr waits here, so that what a wrapper says on its own is never taken for the command's output. */
export const COMMANDS_STDERR = 3;
/** A line here tells whether the command could start. The wrapper ends every process when this is closed. */
export const LIFELINE = 4;
