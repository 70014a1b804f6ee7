export type Outcome = "passed" | "failed" | "skipped";

export interface TestResult {
  /** `FILE::GROUP > TITLE` or the runner's own form. The same in every workspace, and unique within a run. */
  id: string;
  outcome: Outcome;
  /** From the project's folder, where the report names it. */
  file?: string;
  /** Set where the entry stands for a whole file or group. `unloadable`: it raised an error before any test ran. */
  group?: "ran" | "unloadable";
}

/** A test as a report gives it, before it has an id. */
export interface ReportedTest extends Omit<TestResult, "id"> {
  /** The enclosing groups, then the title. Empty for a whole file. */
  names: string[];
  /** Which of several configurations ran it. */
  project?: string;
}

export interface Report {
  tests: ReportedTest[];
  /** Why the report cannot be taken for the whole run. */
  fault?: string;
}
