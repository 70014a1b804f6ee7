import type { Launch } from "./serving/protocol.js";

export type Outcome = "passed" | "failed" | "skipped";

export interface TestResult {
  /** `FILE::GROUP > TITLE` or the runner's own form. The same in every workspace, and unique within a run. */
  id: string;
  outcome: Outcome;
  /** From the project's folder, where the report names it. JUnit XML gives a class name here. */
  file?: string;
  /** Set where the entry stands for a whole file or group. `unloadable`: it raised an error before any test ran. */
  group?: "ran" | "unloadable";
  /** The runner that reported it. Absent for TAP and JUnit XML, whose writer is unknown. */
  runner?: string;
  /** The enclosing groups, then the title. Empty for a whole file. */
  names?: string[];
  /** Equal for the tests that only their order tells apart. */
  key?: string;
  line?: number;
  /** Why it failed. */
  message?: string;
  /** The innermost place in the project's own files from which the failure was raised, where the runner tells. */
  raisedAt?: { file: string; line: number };
  /** For a group whose failure stops a whole folder: that folder with a final `/`, or empty for the project's. */
  folder?: string;
  /** How many of its subtests or assertions were skipped. */
  skippedParts?: number;
  /** It failed, and passed when the runner tried it again. */
  retried?: boolean;
  /** It failed only because a test inside it did. */
  derived?: boolean;
  /** The report does not tell whether it passed or was left to do. */
  doubtful?: boolean;
  /** For an example in a doc comment, which no syntax tree shows: a digest of its text. */
  fingerprint?: string;
  /** The ids that TAP gives to its failing assertions, or to all of them if none fails. */
  assertionIds?: string[];
}

/** A test as a report gives it, before it has an id. `file` and `folder` may be absolute. */
export interface ReportedTest extends Omit<TestResult, "id" | "key" | "raisedAt"> {
  names: string[];
  /** Which of several configurations ran it. */
  project?: string;
  /** Its id, where that is not made of its file and names. */
  label?: string;
  /** Tells tests with the same name apart, where the id does not. */
  place?: string;
  /** A failure's stack, innermost first. Each line is an absolute path, a colon and a line number. */
  trace?: string;
}

export interface RunnerReport {
  tests: ReportedTest[];
  /** Why the report cannot be taken for the whole run. */
  fault?: string;
  /** The runner was told to stop at a failure, and did. */
  stoppedEarly?: boolean;
  /** The tests that were under way when the runner died. */
  unfinished?: ReportedTest[];
  /** Files whose process ended before it had reported all its tests. */
  cutFiles?: string[];
  /** The folders of installed packages that the runner could load. */
  installed?: string[];
  /** The runner printed these same results as TAP. */
  printedTap?: boolean;
  launch?: Launch;
  /** All that the compiler said, where the tests did not build. */
  buildErrors?: string;
}

/** Some tests of a file, or all of them where `names` is absent or empty. */
export interface TestRef {
  file?: string;
  names?: string[];
}
