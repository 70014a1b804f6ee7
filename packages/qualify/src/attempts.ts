import { CounterfoilError } from "@counterfoil/core";
import type { Attempt } from "./model.js";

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
