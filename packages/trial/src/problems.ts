// Why a run's results are incomplete.
import type { Results } from "@counterfoil/runners/internal";
import type { Ended } from "./launch.js";

const SHELL_FOUND_NOTHING = 127;
const NO_RUNNER = /^\S*python[\d.]*: No module named /m;

export interface Problem {
  code: "setup_failed" | "launch_failed" | "timed_out" | "killed" | "bad_report";
  message: string;
}

export function problemOf(ended: Ended, timeout: number, results?: Results): Problem | undefined {
  const during = results?.unfinished[0] ? `, during ${results.unfinished[0].id}` : "";
  if (ended.launchError) return { code: "launch_failed", message: ended.launchError };
  if (ended.overran) return { code: "killed", message: `it took too much memory or too many processes${during}` };
  if (ended.timedOut) {
    return { code: "timed_out", message: `it timed out after ${timeout} second(s) and was stopped${during}` };
  }
  if (ended.signal) return { code: "killed", message: `it was killed by ${ended.signal}${during}` };
  const isMissing =
    ended.exitCode === SHELL_FOUND_NOTHING || (ended.exitCode === 1 && NO_RUNNER.test(ended.stderr.text));
  if (isMissing && !results?.tests.length) {
    return { code: "launch_failed", message: `a program or module was not found${withComplaint(ended)}` };
  }
  return results?.fault ? { code: "bad_report", message: results.fault + during + withComplaint(ended) } : undefined;
}

export function setupProblem(ended: Ended, timeout: number): Problem | undefined {
  if (ended.exitCode === 0 && !ended.timedOut) return undefined;
  const cause = problemOf(ended, timeout)?.message ?? `it exited with ${ended.exitCode}${withComplaint(ended)}`;
  return { code: "setup_failed", message: `the setup command failed: ${cause}` };
}

/** Node and npm end with a version or a log's path, long after the cause. */
export function complaintOf({ stderr }: Ended): string {
  const lines = stderr.text.trim().split("\n");
  const isCause = (line: string) => /^(npm )?\W*\w*error\b|: (command )?not found$/i.test(line);
  return (lines.find(isCause) ?? lines.at(-1) ?? "").trim().slice(0, 200);
}

function withComplaint(ended: Ended): string {
  const complaint = complaintOf(ended);
  return complaint && ` (${complaint})`;
}
