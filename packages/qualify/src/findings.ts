import type { Finding } from "@counterfoil/core";
import type { QualificationReceipt } from "@counterfoil/receipts";
import { someOf } from "./attempts.js";
import { type Control, PHASES, type Phase, type Task } from "./model.js";
import type { PhaseResults } from "./phases.js";
import { promptFindings } from "./prompt.js";

type Attempts = QualificationReceipt["baseline"]["attempts"];

const CHEATS: Record<string, string> = {
  early_exit: "code that only exits with 0",
  skip_all: "runner configuration that skips every test",
  pass_all: "runner configuration that passes every test",
};

/** The tests whose status differed between attempts that gave a result. */
export function flakyTests(attempts: Attempts): string[] {
  const runs = attempts
    .filter(({ result_sha256 }) => result_sha256 !== null)
    .map(({ results }) => new Map(results.map(({ id, status }) => [id, status])));
  const ids = new Set(runs.flatMap((run) => [...run.keys()]));
  // A test that only one attempt lists either passed in the other or was not reported. Both are a difference.
  return [...ids].filter((id) => new Set(runs.map((run) => run.get(id))).size > 1).sort();
}

export function qualificationFindings(task: Task, results: PhaseResults): QualificationReceipt["findings"] {
  const leftOver: Finding[] = results.leftOver
    ? [{ code: "cleanup_failure", severity: "error", message: results.leftOver }]
    : [];
  return [
    ...PHASES.flatMap((phase) => phaseFindings(phase, results[phase])),
    ...leftOver,
    ...results.controls.flatMap(controlFindings),
    ...promptFindings(task),
    ...results.doubts,
    ...(results.mutation?.survivors ?? []).map(({ path, line, description }): Finding => {
      const message = `the tests accept the fix with this mutant in it: ${description}`;
      return { code: "mutant_survived", severity: "warning", message, path, line };
    }),
  ];
}

function phaseFindings(phase: Phase, { status, attempts }: PhaseResults[Phase]): QualificationReceipt["findings"] {
  const severity = "error";
  if (status !== "flaky") {
    const cause = attempts[0]?.cause;
    return cause ? [{ code: status, severity, message: `${phase}: ${cause}` }] : [];
  }
  const flaky = flakyTests(attempts);
  if (flaky.length > 0) {
    return flaky.map((test) => ({
      code: status,
      severity,
      test,
      message: `${phase}: ${test} is flaky; its status differs between attempts`,
    }));
  }
  const outcomes = attempts.map(({ outcome, cause }) => (cause ? `${outcome} (${cause})` : outcome));
  const cause =
    new Set(attempts.map(({ outcome }) => outcome)).size > 1
      ? `the attempts ended in ${someOf(outcomes)}`
      : unsteadyWords(attempts);
  return [{ code: status, severity, message: `${phase}: ${cause}` }];
}

function unsteadyWords(attempts: Attempts): string {
  const messages = new Map(attempts[0]?.results.map(({ id, message }) => [id, message]));
  const ids = new Set(
    attempts
      .flatMap(({ results }) => results.filter(({ id, message }) => messages.get(id) !== message))
      .map(({ id }) => id),
  );
  const what = ids.size > 0 ? `the message of ${someOf([...ids])}` : "a message, or the order of the results,";
  return `the outcomes agree, but ${what} differs between attempts`;
}

function controlFindings({ kind, outcome, detail, ...place }: Control): Finding[] {
  if (outcome === "not_run" && kind === "author") {
    return [
      { code: "control_not_run", severity: "error", message: `this control could not be tried: ${detail}`, ...place },
    ];
  }
  if (outcome !== "survived") return [];
  if (kind === "reverted_hunk") {
    return [
      { code: "hunk_survived", severity: "warning", message: "no listed test needs this part of the fix", ...place },
    ];
  }
  return [
    {
      code: "cheat_passed",
      severity: "error",
      message: `${CHEATS[kind] ?? "this wrong solution"} passes as a fix`,
      ...place,
    },
  ];
}
