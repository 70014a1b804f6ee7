import { hasErrors } from "@counterfoil/core";
import { createScope } from "@counterfoil/scope";
import { type CheckReceipt, checkReceiptSchema } from "../generated/check.v1.js";
import { defineKind, type Fault, trackedIgnoredIn } from "./kind.js";

/** Every changed path that the scope does not allow. No pattern can declare a path outside the project's folder. */
export function checkBreaches({ scope: rules, changes }: Pick<CheckReceipt, "scope" | "changes">) {
  const scope = createScope(rules);
  return changes.flatMap((change) => {
    const judged = scope.judge(change.path);
    const judgement = judged === "allowed" && rules.declare && change.path.startsWith("../") ? "undeclared" : judged;
    return judgement === "allowed" ? [] : [{ code: `${judgement}_change` as const, change }];
  });
}

type TestRecord = Pick<CheckReceipt, "runs" | "tests" | "waived" | "settings">;

/** Whether the head's run is green but for waived tests, nothing was lost, and a required fix was made. */
export function testsBackChange({ runs, tests, waived, settings }: TestRecord): boolean {
  const head = runs.find(({ roles }) => roles.includes("head"));
  if (!head || head.problem !== null || head.counts?.passed === 0) return false;
  const failing = [...tests.broken, ...tests.still_failing];
  const excused = new Set(waived);
  if (![...failing, ...tests.vanished, ...tests.newly_skipped].every((id) => excused.has(id))) return false;
  if (failing.length !== (head.counts?.failed ?? 0) || (head.exit_code !== 0 && failing.length === 0)) return false;
  return !settings.require_fix || tests.fixed.length > 0;
}

/** The status of a `counterfoil.check.v1` receipt. A change here that alters a stored verdict takes a new version. */
export function checkStatus(
  receipt: TestRecord & Pick<CheckReceipt, "command" | "scope" | "changes" | "findings">,
): CheckReceipt["status"] {
  if (hasErrors(receipt.findings) || checkBreaches(receipt).length > 0) return "fail";
  if (receipt.command !== null && !testsBackChange(receipt)) return "fail";
  // By the finding and not by the list of changes, since stored receipts have passed with an empty list.
  if (receipt.findings.some(({ code }) => code === "nothing_changed")) return "unverified";
  const { command, scope } = receipt;
  return command === null && scope.declare === null && scope.deny.length === 0 ? "unverified" : "pass";
}

export const RUN_CODES = { inconsistent_runs: "The `runs` do not stand for each of the four trees exactly once." };

export function runFaults({ runs }: Pick<TestRecord, "runs">): Fault<keyof typeof RUN_CODES>[] {
  const roles = runs.flatMap((run) => run.roles);
  if (roles.length === 0 || (roles.length === 4 && new Set(roles).size === 4)) return [];
  return [{ code: "inconsistent_runs", pointer: "/runs", message: "each of the four trees needs exactly one run" }];
}

export const checkKind = defineKind({
  name: "check.v1",
  version: "counterfoil.check.v1",
  schema: checkReceiptSchema,
  codes: RUN_CODES,
  check: runFaults,
  receipt: {
    sealed: true,
    status: checkStatus,
    against: (receipt, source) =>
      source.matchTree(receipt.tree.after, receipt.receipts_folder, trackedIgnoredIn(receipt, "after")),
  },
});

/** These warn of the check itself, and say nothing against the change. */
const NOT_ABOUT_THE_CHANGE = ["unused_waiver", "baseline_incomplete"];

/** Whether a finding of a check or a proposal is a warning that a person should read. One makes a pass a REVIEW. */
export function needsReview({ severity, code }: { severity: string; code: string }): boolean {
  return severity === "warning" && !NOT_ABOUT_THE_CHANGE.includes(code);
}

/** Whether a finding fails the change, or is for a person to read. */
export const needsAttention = (finding: { severity: string; code: string }) =>
  finding.severity === "error" || needsReview(finding);

type Extensions = NonNullable<CheckReceipt["extensions"]>;
export type Cause = NonNullable<Extensions["causes"]>[number];
export type BehaviourExtension = NonNullable<Extensions["behaviour"]>;
export type DiffExtension = NonNullable<Extensions["diff"]>;
export type EditedTestsExtension = NonNullable<Extensions["edited_tests"]>;
export type ExperimentsExtension = NonNullable<Extensions["experiments"]>;
