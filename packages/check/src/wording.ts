import type { CheckReceipt } from "@counterfoil/receipts";
import type { Judgement } from "./judgement.js";

const MAX_REASONS = 3;

/** A verdict in one line: its first errors or, with none, what the tests showed. */
export function summarize(
  { findings, runs, tests, waived, extensions }: Omit<Judgement, "settings" | "limitations">,
  changes: CheckReceipt["changes"],
): string {
  const causes = new Map(extensions?.causes?.flatMap((cause) => cause.findings.map((at) => [at, cause] as const)));
  const reasons = findings.flatMap(({ severity, message }, at) =>
    severity === "error" ? (causes.get(at)?.summary ?? message) : [],
  );
  const errors = [...new Set(reasons)];
  if (errors.length > 0) {
    const more = errors.length > MAX_REASONS ? [`and ${errors.length - MAX_REASONS} more`] : [];
    return [...errors.slice(0, MAX_REASONS), ...more].join("; ");
  }
  const changed = `${changes.length} file(s) changed`;
  const head = runs.find(({ roles }) => roles.includes("head"));
  if (!head) return `${changed}; no test was run`;
  if (!head.counts) return `${changed}; the test command exits with 0, but gives no report of its tests`;
  const excused = waived.length > 0 ? `, ${waived.length} waived` : "";
  return `${changed}; ${head.counts.passed} test(s) pass, ${tests.fixed.length} fixed${excused}`;
}
