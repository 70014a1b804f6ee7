import type { Acceptance, Cause } from "@counterfoil/receipts/internal";
import type { Judgement } from "../judgement.js";

type Weighed = Pick<Judgement, "findings" | "waived" | "extensions">;

const IN_A_LIST = /^test_(vanished|newly_skipped)$/;

/** A judgement with each cause accepted whose findings these acceptances all cover. It runs nothing. */
export function withAccepted<T extends Weighed>(judged: T, acceptances: readonly Acceptance[]): T {
  const { causes, policy } = judged.extensions ?? {};
  const byMark = new Map(acceptances.flatMap((each) => each.marks.map((mark) => [mark, each] as const)));
  const isCovered = ({ marks, accepted }: Cause) => !accepted && marks?.every((mark) => byMark.has(mark));
  const places = new Set(causes?.filter(isCovered).flatMap(({ findings }) => findings));
  if (!causes || places.size === 0) return judged;

  const accepted = judged.findings.filter((_, at) => places.has(at));
  const waived = accepted.flatMap(({ code, test }) => (test !== undefined && IN_A_LIST.test(code) ? test : []));
  const named = accepted.map(({ code, test, path }) => ({ code, ...(test && { test }), ...(path && { path }) }));
  return {
    ...judged,
    findings: judged.findings.map((finding, at) =>
      places.has(at) ? { ...finding, severity: "info", message: `${finding.message}; accepted` } : finding,
    ),
    waived: [...new Set([...judged.waived, ...waived])].sort(),
    extensions: {
      ...judged.extensions,
      ...(policy && { policy: { ...policy, accepted: [...policy.accepted, ...named] } }),
      causes: causes.map((cause) => {
        const { by, reason, at } = (isCovered(cause) && byMark.get(cause.marks?.[0] ?? "")) || {};
        return at ? { ...cause, accepted: { by, reason, at } } : cause;
      }),
    },
  };
}
