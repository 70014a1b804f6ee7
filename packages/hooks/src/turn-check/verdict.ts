// What a turn's own receipt says of its check.
import { stripVTControlCharacters } from "node:util";
import { type CheckReceipt, needsReview } from "@counterfoil/receipts";
import type { TurnTests } from "@counterfoil/run";

export type TurnFinding = TurnTests["findings"][number];

const MAX_LEFT = 20;
const MAX_NAMED = 3;
const OUTPUT_LENGTH = 600;

/** The codes that this module adds. They are worked out again at each stop. */
export const TURN_CODES = ["claim_contradicted", "turn_unchecked", "rules_changed"];

/** Warnings that say nothing of what the agent did. */
export const NOT_ITS_DOING = ["test_left_broken", "rules_not_applied", "submodule_uncommitted"];

export const unchecked = (cause: string): TurnFinding => ({
  code: "turn_unchecked",
  severity: "error",
  message: `the tests of this turn were not checked: ${cause}`,
});

export function contradicted(failing: string[]): TurnFinding {
  const more = failing.length > MAX_NAMED ? `, and ${failing.length - MAX_NAMED} more` : "";
  return {
    code: "claim_contradicted",
    severity: "error",
    message: `the agent said that the tests pass, but these fail: ${failing.slice(0, MAX_NAMED).join(", ")}${more}`,
    hint: "Fix them or, if they failed before you began, tell the user that they fail.",
  };
}

export const leftBroken = (ids: string[]): TurnFinding[] =>
  ids.slice(0, MAX_LEFT).map((id) => ({
    code: "test_left_broken",
    severity: "warning",
    message: `${id} was broken in an earlier turn, and failed when the tests last ran`,
  }));

export const rulesChanged = (path: string): TurnFinding => ({
  code: "rules_changed",
  severity: "warning",
  path,
  message: `${path} changed; this session keeps its earlier rules, but the next will read the new ones`,
  hint: "Put it back, unless the user asked for this.",
});

const runOf = ({ runs }: CheckReceipt, role: "base" | "head") => runs.find(({ roles }) => roles.includes(role));

/** The tests that failed on the head or, where none is named, the command that did. */
export function failingOn(receipt: CheckReceipt): string[] {
  const varies = new Set(receipt.findings.filter(({ code }) => code === "test_flaky").map(({ test }) => test));
  const named = [...receipt.tests.broken, ...receipt.tests.still_failing];
  const head = runOf(receipt, "head");
  if (named.length > 0 || !head?.exit_code) return named.filter((id) => !varies.has(id));
  return [`the test command, which exits with ${head.exit_code}`];
}

export function turnFindings(receipt: CheckReceipt, codes: Record<string, { remedy: string }>): TurnFinding[] {
  const errors = receipt.findings.filter(({ severity }) => severity === "error");
  const namesTest = errors.some(({ test }) => test !== undefined);
  const base = runOf(receipt, "base");
  const wasSound = base?.problem === null && (base.counts ? base.counts.passed > 0 : base.exit_code === 0);
  // With no test to name and a suite that did not work before either, nothing is proved against the turn.
  if (!wasSound && !namesTest && errors[0])
    return [unchecked(`they did not work before it either, and ${errors[0].message}`)];

  const namesFailure = errors.some(({ code }) => code === "test_broken");
  return [...errors, ...receipt.findings.filter(needsReview)]
    .filter(({ code }) => code !== "tests_failed" || !namesFailure)
    .map(({ code, severity, path, line, message }) => {
      const hint = withoutFlags(codes[code]?.remedy ?? "");
      const text = `${path && line ? `${path}:${line}: ` : ""}${message}${code === "tests_failed" ? endOfOutput(receipt) : ""}`;
      return { code, severity, ...(path && { path }), message: text, ...(hint && { hint }) };
    });
}

/** To accept a finding is for the user, so the agent is not told how. */
const withoutFlags = (remedy: string) =>
  remedy
    .split(/(?<=\.) /)
    .filter((sentence) => !sentence.includes("--accept"))
    .join(" ");

/** If a failing run names no test, the end of its output is the only clue. */
function endOfOutput(receipt: CheckReceipt): string {
  const head = runOf(receipt, "head");
  const text = stripVTControlCharacters(`${head?.stdout.text} ${head?.stderr.text}`).replace(/\s+/g, " ").trim();
  return text && `; its output ends: ${text.slice(-OUTPUT_LENGTH).toWellFormed()}`;
}
