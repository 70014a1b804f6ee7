// What a turn's own receipt says of its check.

import { stripVTControlCharacters } from "node:util";
import { hasErrors } from "@counterfoil/core";
import { oneLine } from "@counterfoil/core/internal";
import type { CheckReceipt } from "@counterfoil/receipts";
import type { TurnTests } from "@counterfoil/run/internal";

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

const named = (ids: string[]) =>
  ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? `, and ${ids.length - MAX_NAMED} more` : "");

/** Tests that fail on both sides could hide a break, if they fail only for want of a variable. */
export const lacksVariables = (failing: string[]) =>
  unchecked(
    `Gemini CLI gives hooks few environment variables on GitHub Actions, and these tests fail with and without the turn's change: ${named(failing)}. List the variables that they need under security.environmentVariableRedaction.allowed in its settings. If they fail anyway, put "accept": ["test_still_failing"] in counterfoil.json`,
  );

export function contradicted(failing: string[]): TurnFinding {
  return {
    code: "claim_contradicted",
    severity: "error",
    message: `the agent said that the tests pass, but these fail: ${named(failing)}`,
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
  return (receipt.extensions?.causes ?? []).flatMap(({ summary, findings }) => {
    const own = findings.flatMap((at) => receipt.findings[at] ?? []);
    const { code = "", path, line } = own[0] ?? {};
    if (code === "tests_failed" && namesFailure) return [];
    const tests = [...new Set(own.flatMap(({ test }) => test ?? []))];
    const detail = code === "tests_failed" ? endOfOutput(receipt) : tests.length > 1 ? ` (${named(tests)})` : "";
    const severity = hasErrors(own) ? ("error" as const) : ("warning" as const);
    const [message, hint] = [`${path && line ? `${path}:${line}: ` : ""}${summary}${detail}`, codes[code]?.remedy];
    return { code, severity, ...(path && { path }), message, ...(hint && { hint }) };
  });
}

/** If a failing run names no test, the end of its output is the only clue. */
function endOfOutput(receipt: CheckReceipt): string {
  const head = runOf(receipt, "head");
  const text = oneLine(stripVTControlCharacters(`${head?.stdout.text} ${head?.stderr.text}`));
  return text && `; its output ends: ${text.slice(-OUTPUT_LENGTH).toWellFormed()}`;
}
