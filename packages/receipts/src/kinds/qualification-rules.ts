import { hasErrors } from "@counterfoil/core";
import type { CodevetterReceipt } from "../generated/codevetter-qualification.v2.js";
import type { QualificationReceipt } from "../generated/qualification.v1.js";
import type { Fault } from "./kind.js";

type Phase = CodevetterReceipt["baseline"];
type Outcome = Phase["attempts"][number]["outcome"];
type Phases = Pick<CodevetterReceipt, "baseline" | "known_good" | "cleanup">;

const PHASES = ["baseline", "known_good"] as const;
const UNREACHABLE: Record<(typeof PHASES)[number], Outcome[]> = {
  baseline: ["pass", "patch_failure", "check_failure", "regression"],
  known_good: ["intended_failure", "wrong_failure"],
};
const WITHOUT_RESULT: Outcome[] = ["setup_failure", "patch_failure", "timeout"];
const WITH_OR_WITHOUT: Outcome[] = ["check_error", "cleanup_failure"];

export const QUALIFIED_CODE: Record<string, string> = {
  qualified_mismatch: "`qualified` does not follow from the rest.",
};
export const PHASE_CODES: Record<string, string> = {
  ...QUALIFIED_CODE,
  attempt_order: "Attempts are not numbered 1, 2, 3 and so on.",
  attempt_count: "The two phases have different numbers of attempts.",
  unreachable_outcome: "An attempt has an outcome that its phase cannot reach.",
  result_hash_mismatch: "An outcome that needs a result has no digest, or the reverse.",
  phase_status_mismatch: "A phase's `status` does not follow from its attempts' outcomes and digests.",
  cleanup_mismatch: "`cleanup` disagrees with the attempts.",
};

export function faultIf(applies: boolean, code: string, pointer: string, message: string): Fault[] {
  return applies ? [{ code, pointer, message }] : [];
}

/** The attempts' outcome where all outcomes and digests agree; otherwise `flaky`. */
export function phaseStatus([first, ...rest]: Phase["attempts"]): Phase["status"] {
  const agree = rest.every((each) => each.outcome === first?.outcome && each.result_sha256 === first.result_sha256);
  return first && agree ? first.outcome : "flaky";
}

/** The rule of both formats. A change here that alters a stored verdict takes a new version. */
export function isQualified(receipt: Phases & Partial<Pick<QualificationReceipt, "controls" | "findings">>): boolean {
  const { baseline, known_good, cleanup, controls = [], findings = [] } = receipt;
  return (
    baseline.status === "intended_failure" &&
    known_good.status === "pass" &&
    cleanup.status === "complete" &&
    controls.every(({ kind, outcome }) => outcome !== "survived" || kind === "reverted_hunk") &&
    !hasErrors(findings)
  );
}

export function qualifiedFaults(stated: boolean, derived: boolean): Fault[] {
  const message = `qualified is ${stated}, but the receipt's own content gives ${derived}`;
  return faultIf(stated !== derived, "qualified_mismatch", "/qualified", message);
}

/** `cleansPerAttempt` says that clean-up can fail only as an attempt's outcome. */
export function phaseFaults(receipt: Phases & { qualified: boolean }, cleansPerAttempt: boolean): Fault[] {
  const [before, after] = PHASES.map((name) => receipt[name].attempts.length);
  const leftOver = PHASES.some((name) => receipt[name].attempts.some(({ outcome }) => outcome === "cleanup_failure"));
  const { status } = receipt.cleanup;
  return [
    ...PHASES.flatMap((name) => faultsOfPhase(name, receipt[name])),
    ...faultIf(
      before !== after,
      "attempt_count",
      "/known_good/attempts",
      `baseline has ${before} attempts, and known_good ${after}`,
    ),
    ...faultIf(
      status === "complete" ? leftOver : cleansPerAttempt && !leftOver,
      "cleanup_mismatch",
      "/cleanup/status",
      `cleanup is ${status}, but ${leftOver ? "an" : "no"} attempt ended in cleanup_failure`,
    ),
    ...qualifiedFaults(receipt.qualified, isQualified(receipt)),
  ];
}

function faultsOfPhase(name: (typeof PHASES)[number], { status, attempts }: Phase): Fault[] {
  const derived = phaseStatus(attempts);
  const sameOutcome = attempts.every(({ outcome }) => outcome === status);
  const cause = sameOutcome ? "its attempts' result hashes differ, which is flaky" : `its attempts give ${derived}`;
  return [
    ...attempts.flatMap(({ attempt, outcome, result_sha256 }, index) => {
      const at = `/${name}/attempts/${index}`;
      const hasResult = result_sha256 !== null;
      return [
        ...faultIf(
          attempt !== index + 1,
          "attempt_order",
          `${at}/attempt`,
          `attempt ${index + 1} of ${name} is numbered ${attempt}`,
        ),
        ...faultIf(
          UNREACHABLE[name].includes(outcome),
          "unreachable_outcome",
          `${at}/outcome`,
          `${name} cannot end in ${outcome}`,
        ),
        ...faultIf(
          !WITH_OR_WITHOUT.includes(outcome) && WITHOUT_RESULT.includes(outcome) === hasResult,
          "result_hash_mismatch",
          `${at}/result_sha256`,
          `an attempt that ends in ${outcome} ${hasResult ? "has no" : "needs a"} result hash`,
        ),
      ];
    }),
    ...faultIf(status !== derived, "phase_status_mismatch", `/${name}/status`, `${name} is ${status}, but ${cause}`),
  ];
}
