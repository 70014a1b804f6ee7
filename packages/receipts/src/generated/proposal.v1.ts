// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/proposal.v1.js";

export const proposalReceiptSchema = validate as Schema<ProposalReceipt>;

/**
 * What became of a patch that a model proposed: the static gate, the trial, and the promotion.
 */
export interface ProposalReceipt {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.proposal.v1";
  /**
   * pass if action is promote, and otherwise fail.
   */
  status: "pass" | "fail";
  /**
   * reject if no test was run. promote if the tests back the patch and no finding is an error. Otherwise keep_receipt.
   */
  action: "reject" | "keep_receipt" | "promote";
  /**
   * Whether the patch was written to the user's files.
   */
  promoted: boolean;
  /**
   * The verdict in one line, for people.
   */
  detail: string;
  /**
   * The envelope's, redacted. Null if the envelope could not be read.
   */
  job_id: string | null;
  /**
   * The envelope's shell line, redacted. Null if the envelope could not be read.
   */
  test_command: string | null;
  /**
   * When the work began, in UTC.
   */
  started_at: string;
  /**
   * When the verdict was reached, in UTC.
   */
  ended_at: string;
  /**
   * The job envelope.
   */
  envelope: {
    /**
     * Hex SHA-256 of its bytes.
     */
    sha256: string;
    /**
     * Its copy, from the receipts folder. Null after a rejection, or if the patch adds a secret.
     */
    kept: string | null;
  };
  /**
   * The model's reply.
   */
  proposal: {
    /**
     * Hex SHA-256 of its bytes.
     */
    sha256: string;
    /**
     * Its copy, from the receipts folder. Null after a rejection.
     */
    kept: string | null;
  };
  /**
   * The paths that the patch names, sorted.
   */
  touched: string[];
  /**
   * The receipts folder relative to the project's folder, or null if it lies outside. Tree digests leave it out.
   */
  receipts_folder: string | null;
  /**
   * Tree digests of the source.
   */
  tree: {
    /**
     * The base: the user's files when the trial began.
     */
    before: string;
    /**
     * With the patch applied; null after a rejection.
     */
    after: string | null;
  };
  /**
   * Every path that differs, in scope or not. A rename is a removal and an addition.
   */
  changes: ChangedPath[];
  settings: TestSettings;
  /**
   * The test runs that were made. Trees that are equal share one run.
   */
  runs: TestRun[];
  tests: TestLists;
  /**
   * The ids that allow_test matched, whose findings were accepted, or that are flaky. They stay in their lists, and do not fail the verdict.
   */
  waived: string[];
  /**
   * Every reason for the verdict, and anything else that a reader should know.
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
     * The findings that need a person, or did until one accepted them, grouped by what caused them.
     *
     * Items: One cause.
     */
    causes?: {
      /**
       * What accept and replay take. The same cause has the same id in a later check.
       */
      id: string;
      /**
       * The cause in one line, for people.
       */
      summary: string;
      /**
       * Places in the receipt's findings, from 0. The first gives the cause its code, path and line.
       *
       * @minItems 1
       */
      findings: number[];
      /**
       * For each of those findings, a digest of its code, its test and the lines behind it. An acceptance holds while these stay the same. Absent if the cause cannot be accepted by its id.
       *
       * @minItems 1
       */
      marks?: string[];
      /**
       * How the first of its tests failed, or how its old form did, redacted and cut short.
       */
      output?: string;
      /**
       * What replay runs. With no test, it runs them all on the mutant.
       */
      replay?: {
        /**
         * The test's id, redacted.
         */
        test?: string;
        /**
         * Its file.
         */
        file?: string;
        /**
         * The bug that the tests miss.
         */
        mutant?: {
          path: string;
          line: number;
          description: string;
          /**
           * Puts the bug into the head. A long one is left out.
           */
          patch?: string;
        };
      };
      /**
       * Present if a person accepted it. Its findings are then info.
       */
      accepted?: {
        /**
         * Who accepted it.
         */
        by: string;
        /**
         * Why, redacted.
         */
        reason: string;
        /**
         * When, in UTC.
         */
        at: string;
      };
    }[];
    /**
     * The tests that the change adds. At most 1,000, those that pass last.
     *
     * Items: One new test.
     */
    added_tests?: {
      /**
       * Its id, redacted.
       */
      test: string;
      /**
       * needs_change: it fails without the change, and passes with it.
       */
      outcome: "needs_change" | "passes" | "hollow" | "skipped" | "fails";
    }[];
    /**
     * Each old test that the change edits or removes, itself or through something that it uses, with what came of comparing it. At most 1,000, those that are no weaker last.
     */
    edited_tests?: {
      /**
       * Its id before the change. For a table, that of one row.
       */
      test: string;
      /**
       * How many of a run's results it stands for.
       */
      results: number;
      /**
       * support: a helper, table, snapshot or data file that it uses was edited.
       */
      change: "edited" | "removed" | "support";
      /**
       * The file that was edited.
       */
      cause: string;
      outcome: "no_weaker" | "weaker" | "expects_something_else" | "undecided";
      /**
       * Why it is undecided, or needed no mutant.
       */
      reason?: string;
      /**
       * For a weaker test: the bug that it caught, and that the new tests miss.
       */
      mutant?: {
        path: string;
        line: number;
        description: string;
        /**
         * Puts the bug into the head. A long one is left out.
         */
        patch?: string;
      };
      /**
       * Where the edit starts in that file. Absent for a removed test.
       */
      line?: number;
      /**
       * The assertions and other lines that the edit took away, redacted. At most 12, each cut short if it is long.
       */
      before?: string[];
      /**
       * Those that it put in, likewise.
       */
      after?: string[];
    }[];
    /**
     * What came of calling the changed functions in both versions. Finding no difference proves nothing.
     */
    behaviour?: {
      /**
       * The time that it took.
       */
      seconds: number;
      /**
       * How many inputs both versions answered.
       */
      inputs: number;
      /**
       * The changed functions, at most 200.
       */
      functions: {
        name: string;
        path: string;
        line: number;
        /**
         * How many of the inputs reached it.
         */
        inputs: number;
        /**
         * Why none did.
         */
        reason?: string;
      }[];
      /**
       * One example for each cause, redacted. Each has a behaviour_changed finding.
       */
      differences: {
        path: string;
        line: number;
        /**
         * The call, as source.
         */
        input: string;
        /**
         * What the old code does with it, in words.
         */
        before: string;
        /**
         * What the new code does.
         */
        after: string;
        /**
         * A fixed, rewritten or failing test that reaches the same lines.
         */
        tested_by?: string;
        /**
         * A test file that passes on the old code, and fails on the new.
         */
        test?: {
          path: string;
          text: string;
        };
      }[];
    };
    /**
     * How many faults were planted in the code, and what came of them. What they showed is in the receipt's findings.
     */
    experiments?: {
      /**
       * The time that the experiments were given.
       */
      budget_seconds: number;
      /**
       * The time that they took.
       */
      seconds: number;
      /**
       * Every experiment reached its end within the budget.
       */
      complete: boolean;
      /**
       * Fixes the order of the faults. It is made from the two trees, so a check repeats.
       */
      seed: string;
      /**
       * The faults that the experiments chose. An experiment stops once it has its answer, so not all are tried.
       */
      planned: number;
      /**
       * The faults that built, and that the change's tests were run against.
       */
      tried: number;
      /**
       * The faults tried that made a test fail, hang or die.
       */
      caught: number;
      /**
       * The faults that did not build or load, and so proved nothing.
       */
      unbuilt: number;
    };
    /**
     * The changed lines, redacted, so that a report can show each finding at its line. It is for reading, and cannot be applied.
     */
    diff?: {
      /**
       * The files that findings point to, then other changed source files.
       *
       * Items: One changed file.
       */
      files: {
        /**
         * From the project's folder.
         */
        path: string;
        /**
         * Its changed stretches, in order.
         *
         * Items: Some changed lines and those around them.
         */
        hunks: {
          /**
           * The number of the first line before the change, from 1.
           */
          old_start: number;
          /**
           * The number of the first line after the change, from 1.
           */
          new_start: number;
          /**
           * The lines, without their line ends.
           *
           * Items: A space, + or -, and then the line's text, cut short if it is very long.
           */
          lines: string[];
        }[];
      }[];
      /**
       * How many changed files are not shown.
       */
      files_left_out: number;
    };
    /**
     * How findings were weighed.
     */
    policy?: {
      /**
       * Whether warnings about the change were made errors.
       */
      strict: boolean;
      /**
       * Each CODE or CODE:PATTERN whose findings were to be accepted, redacted.
       */
      accept: string[];
      /**
       * The findings that were accepted. Each stands in findings as info.
       *
       * Items: One accepted finding.
       */
      accepted: {
        /**
         * Its code.
         */
        code: string;
        /**
         * The test that it concerns.
         */
        test?: string;
        /**
         * The path that it concerns.
         */
        path?: string;
      }[];
      /**
       * Present where the base's settings let the author of a pull request accept its findings.
       */
      lone_maintainer?: true;
    };
    /**
     * What was really run.
     */
    test_runs?: {
      /**
       * The runs that were taken from the cache.
       *
       * Items: One cached run.
       */
      cached: {
        /**
         * The tree.
         */
        role: "base" | "base_with_tests" | "head" | "head_with_original_tests";
        /**
         * When it was made, in UTC.
         */
        at: string;
      }[];
      /**
       * The runs that were asked for some test files only. Their counts cover just those.
       *
       * Items: One partial run.
       */
      selected: {
        /**
         * The tree.
         */
        role: "base" | "base_with_tests" | "head" | "head_with_original_tests";
        /**
         * The test files.
         */
        files: string[];
      }[];
      /**
       * How many times the command was started, reruns included.
       */
      launches: number;
      /**
       * How many test results those runs gave.
       */
      results: number;
    };
    /**
     * The tests that were only renamed, moved or regrouped. The lists name each by its new id.
     *
     * Items: One such test.
     */
    renamed?: {
      /**
       * Its id before the change, redacted.
       */
      from: string;
      /**
       * Its id after the change, redacted.
       */
      to: string;
    }[];
    /**
     * The ids of the tests that both passed and failed on one tree, redacted.
     */
    flaky?: string[];
    [k: string]: unknown;
  };
  /**
   * Hex SHA-256 of the RFC 8785 form of this receipt without this key.
   */
  sha256: string;
}
/**
 * One path that differs.
 */
export interface ChangedPath {
  /**
   * From the project's folder. A path elsewhere in the repository starts with ../.
   */
  path: string;
  /**
   * The exact bytes of the path, present only when they are not UTF-8.
   */
  path_base64?: string;
  /**
   * mode_changed means that the content is the same.
   */
  kind: "added" | "removed" | "modified" | "mode_changed";
  /**
   * Git's mode before; null for an addition.
   */
  old_mode: string | null;
  /**
   * Git's mode after; null for a removal.
   */
  new_mode: string | null;
}
/**
 * How the tests were run and judged.
 */
export interface TestSettings {
  /**
   * Patterns for tests and their data.
   */
  tests: string[];
  /**
   * Patterns for the JUnit XML that the command writes.
   */
  junit: string[];
  /**
   * The shell line that prepared each workspace, redacted.
   */
  setup: string | null;
  /**
   * The deadline of each run, in seconds.
   */
  timeout: number;
  /**
   * Patterns for the tests to waive, redacted.
   */
  allow_test: string[];
  /**
   * Whether a fixed test was required.
   */
  require_fix: boolean;
  /**
   * Whether a failing original test, or an edit to the runner's configuration, was an error.
   */
  frozen_tests: boolean;
}
/**
 * One run of the test command.
 */
export interface TestRun {
  /**
   * The trees that this run stands for.
   *
   * @minItems 1
   */
  roles: ("base" | "base_with_tests" | "head" | "head_with_original_tests")[];
  /**
   * Null if a signal ended it, or it never started.
   */
  exit_code: number | null;
  /**
   * The signal that ended it.
   */
  signal: string | null;
  /**
   * Why the run is no whole account of the suite: today one of setup_failed, launch_failed, timed_out, killed and bad_report.
   */
  problem: string | null;
  /**
   * How long it took.
   */
  seconds: number;
  /**
   * Null when there was no report, so that only the exit code speaks.
   */
  counts: {
    /**
     * Tests that passed.
     */
    passed: number;
    /**
     * Tests, groups and files that failed.
     */
    failed: number;
    /**
     * Tests skipped, to do, or expected to fail.
     */
    skipped: number;
  } | null;
  stdout: Output;
  stderr: Output1;
}
/**
 * The command's, or that of a setup that failed.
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
 * The command's, or that of a setup that failed.
 */
export interface Output1 {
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
 * Test ids, redacted and sorted. All are empty when no run gave a report.
 */
export interface TestLists {
  /**
   * Red on the base with the change's tests, and green on the head.
   */
  fixed: string[];
  /**
   * Red on the head, and green on the base or not known to be red there.
   */
  broken: string[];
  /**
   * Reported before the change, and absent on the head.
   */
  vanished: string[];
  /**
   * Ran before the change, and skipped on the head.
   */
  newly_skipped: string[];
  /**
   * Red before the change and on the head.
   */
  still_failing: string[];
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
   * The id of the test that it concerns.
   */
  test?: string;
  /**
   * A line of the document or patch, from 1.
   */
  line?: number;
  /**
   * A column of that line, from 1.
   */
  column?: number;
  /**
   * The JSON Pointer of the value at fault.
   */
  pointer?: string;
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
