import type { Leaderboard } from "@counterfoil/benchmark";
import type { Finding, Limitation } from "@counterfoil/core/internal";
import type { DiffExtension, Verification } from "@counterfoil/receipts/internal";

export type Tone = "good" | "bad" | "warn" | "plain";

export interface ChangeRow {
  path: string;
  /** One word or two, such as `added` or `mode changed`. */
  kind: string;
  from?: string;
}

export interface Table {
  title: string;
  columns: string[];
  /** Short formats show the `bad` and `warn` rows first, and may cut the rest. */
  rows: { cells: string[]; tone: Tone }[];
  /** It is what the reader came for, so it is shown open and whole where there is room. */
  isMain?: boolean;
}

export interface ShownFinding extends Finding {
  /** What to do next. */
  remedy?: string;
  /** Set where it stands for one cause in a check, with all of that cause's findings. */
  id?: string;
  /** The ids of the tests that it is about. */
  tests?: string[];
  /** Whether `accept` and `replay` take its id. */
  acceptable?: boolean;
  replayable?: boolean;
  /** Puts in the bug that the tests miss. */
  patch?: string;
  /** A test file that pins what the old code did. */
  paste?: { path: string; text: string };
  /** How the first of its tests failed. */
  output?: string;
}

/** What happened to one test. */
export interface TestLine {
  test: string;
  change: "added" | "edited" | "removed" | "skipped" | "renamed" | "fixed" | "broken" | "failing" | "flaky";
  /** In words. */
  outcome: string;
  tone: Tone;
  /** The lines that an edit took away and put in, assertions first. */
  before?: string[];
  after?: string[];
  /** The id of the finding that is about it. */
  finding?: string;
}

/** One receipt of any kind, as plain text in a few shapes that every format can render. Formats do all escaping. */
export interface View {
  /** What the work was, such as the task text. */
  title: string;
  status: "pass" | "fail" | "unverified";
  /** The verdict in one line. */
  detail: string;
  /** When it ended, in ISO 8601. */
  time?: string;
  seconds?: number;
  facts?: [label: string, value: string][];
  /** A finding's `path` is in the judged project. An error with the path of a change marks that change as a breach. */
  findings: ShownFinding[];
  /** The paths that are out of scope, where not every error with a path means that. */
  breaches?: string[];
  /** It did not fail, and has warnings that a person should read. */
  review?: boolean;
  /** The worst first. */
  tests?: TestLine[];
  /** What was not observed. */
  limitations: Limitation[];
  changes?: ChangeRow[];
  /** The changed lines, where the receipt keeps them. */
  diff?: DiffExtension;
  /** Runs, controls, criteria and the like. */
  tables?: Table[];
  outputs?: { name: string; text: string }[];
}

/** The part of an ingested Agent Run that a report shows. */
export interface Claims {
  run_id: string;
  spec_pin: { path: string; computed_content_hash: string };
  claimed_items: { item_id: string; status: string }[];
}

/** `broken` is a receipt that does not verify, whatever it says of itself. */
export type Verdict = View["status"] | "broken";

export interface Entry extends Omit<View, "status"> {
  path: string;
  /** Such as `run`. */
  kind: string;
  verdict: Verdict;
  /** Its place among the attempts at its task, from 1. */
  attempt: number;
  /** Whether it counts towards the report's status; under `latest`, an earlier attempt does not. */
  decides: boolean;
}

export interface Task {
  /** The worst verdict among the entries that decide. */
  verdict: Verdict;
  /** The failures that decide, then the rest; each oldest first. */
  entries: Entry[];
}

export interface Report {
  ok: boolean;
  /** `fail` if a receipt that decides failed, or the record is broken. Otherwise the answer about the source. */
  status: Verification["status"];
  /** The whole report in one line. */
  summary: string;
  /** Failures first. */
  tasks: Task[];
  record: Omit<Verification, "receipts">;
  /** Present if agents' attempts at benchmark tasks are among the receipts that verify. */
  leaderboard?: Leaderboard;
}
