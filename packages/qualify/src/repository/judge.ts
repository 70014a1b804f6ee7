import { sha256Hex } from "@counterfoil/core";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import type { Redactor } from "@counterfoil/redact";
import { ResultIndex, type TestRun } from "@counterfoil/trial";
import { someOf } from "../attempts.js";
import type { Attempt, TestStatus } from "../model.js";

type Verdict = [Attempt["outcome"], cause: string | null];

const STATUSES = { passed: "pass", failed: "fail", skipped: "skipped" } as const;
const PROBLEMS: Record<string, Attempt["outcome"]> = { setup_failed: "setup_failure", timed_out: "timeout" };

export const NO_REPORT =
  "the test command gave no result for each test; have it write JUnit XML, and name that with --junit";

/** The file that a test's id starts with, where its runner names one. */
export const fileOf = (id: string) => /^(?:\[.*?\] )?(.*?)(?:::|$)/s.exec(id)?.[1] ?? id;

/** Checks one run against the task's two lists of tests. Tests on neither list do not count. */
export function judgeRun(task: RepositoryTask, run: TestRun, isBaseline: boolean, redactor: Redactor): Attempt {
  const [targets, others] = [statusesIn(run, task.fail_to_pass), statusesIn(run, task.pass_to_pass)];
  const problem = problemOf(run);
  const [outcome, cause] = problem ?? (isBaseline ? judgeBaseline(targets, others) : judgeSolution(targets, others));
  const shown = problem ? [] : [...targets, ...others.filter(({ status }) => status !== "pass")];
  return {
    outcome,
    result_sha256: problem ? null : sha256Hex(JSON.stringify([...targets, ...others])),
    cause: cause && redactor.text(cause),
    exit_code: run.exitCode,
    signal: run.signal,
    seconds: run.seconds,
    results: shown.map(({ id, status }) => ({ id: redactor.text(id), status })),
    stdout: run.stdout,
    stderr: run.stderr,
  };
}

/** `error` is a test that never ran, since its file or group failed to load. */
function statusesIn(run: TestRun, ids: readonly string[]): TestStatus[] {
  const results = new ResultIndex(run.tests);
  return ids.map((id) => {
    const reported = results.get(id);
    const isHidden =
      reported?.outcome !== "passed" && reported?.outcome !== "failed" && results.hiderOf({ id, file: fileOf(id) });
    return { id, status: isHidden ? "error" : reported ? STATUSES[reported.outcome] : "absent" };
  });
}

function problemOf({ problem, tests, exitCode }: TestRun): Verdict | undefined {
  if (problem) return [PROBLEMS[problem.code] ?? "check_error", problem.message];
  if (tests === null) return ["check_error", `the test command exited with ${exitCode} and reported no test`];
  if (exitCode === 0 || tests.some(({ outcome }) => outcome === "failed")) return undefined;
  return ["check_error", `the test command exited with ${exitCode}, though it reported no failed test`];
}

function named(tests: TestStatus[], ...statuses: TestStatus["status"][]): string {
  const words = { pass: "", fail: "", error: " (its file failed to load)", skipped: " (skipped)", absent: " (absent)" };
  return someOf(tests.filter(({ status }) => statuses.includes(status)).map(({ id, status }) => id + words[status]));
}

function firstOf(
  candidates: [Attempt["outcome"], lead: string, tests: string][],
  otherwise: Attempt["outcome"],
): Verdict {
  const [outcome, lead, tests] = candidates.find(([, , tests]) => tests !== "") ?? [];
  return outcome ? [outcome, `${lead}: ${tests}`] : [otherwise, null];
}

function judgeBaseline(targets: TestStatus[], others: TestStatus[]): Verdict {
  return firstOf(
    [
      ["wrong_failure", "a target test passes without the fix", named(targets, "pass")],
      ["wrong_failure", "a pass_to_pass test fails without the fix", named(others, "fail", "error")],
      ["incomplete_checks", "a listed test did not run", named([...targets, ...others], "skipped", "absent")],
    ],
    "intended_failure",
  );
}

function judgeSolution(targets: TestStatus[], others: TestStatus[]): Verdict {
  return firstOf(
    [
      ["check_failure", "a target test fails", named(targets, "fail", "error")],
      ["regression", "a pass_to_pass test fails", named(others, "fail", "error")],
      ["incomplete_checks", "a listed test did not run", named([...targets, ...others], "skipped", "absent")],
    ],
    "pass",
  );
}
