import { CounterfoilError, type Limitation } from "@counterfoil/core";
import type { Attempt, Conditions } from "./model.js";

const NO_OUTPUT = { text: "", bytes: 0, truncated: false };
const MOST_NAMED = 5;

/** An attempt that ended before any test could run. */
export function unrun(outcome: Attempt["outcome"], cause: string): Attempt {
  const idle = { exit_code: null, signal: null, seconds: 0 };
  return { outcome, result_sha256: null, cause, ...idle, results: [], stdout: NO_OUTPUT, stderr: NO_OUTPUT };
}

export function someOf(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function throwIfInterrupted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new CounterfoilError("interrupted", "interrupted; the finished receipts are kept");
}

export function applying(candidates: [applies: boolean, code: string, message: string][]): Limitation[] {
  return candidates.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
}

/** What no run of either format rules out, given what was really enforced. */
export function isolationLimitations({ confine }: Conditions, escaped: boolean): Limitation[] {
  return [
    ...applying([
      [
        true,
        "tests_not_isolated",
        "The tests ran in the same process as the code under test, which could forge their report, patch their assertions, or read them and answer only their inputs.",
      ],
      [!confine, "unconfined", "The tests ran with the caller's rights, and could reach outside their workspace."],
      [escaped, "process_escaped", "A process that the tests started could not be ended."],
    ]),
    ...(confine?.limitations ?? []),
  ];
}
