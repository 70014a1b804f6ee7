import { findingCodes } from "@counterfoil/check";
import type { Cause, CheckReceipt } from "@counterfoil/receipts/internal";
import type { ShownFinding } from "../model.js";

export type Judged = Pick<CheckReceipt, "findings" | "extensions">;

const SEVERITIES = ["error", "warning", "info"];

/** One item for each cause, the most urgent first, and then the notes. A receipt with no causes gives each finding. */
export function shownFindings({ findings, extensions }: Judged): ShownFinding[] {
  const codes = findingCodes();
  const namesFailure = findings.some(
    ({ code, severity }) => severity === "error" && /^test_(broken|still_failing)$/.test(code),
  );
  const causes = new Map(extensions?.causes?.flatMap((cause) => cause.findings.map((at) => [at, cause] as const)));
  const shown = findings.flatMap((finding, at): ShownFinding | never[] => {
    const cause = causes.get(at);
    const members = cause?.findings.flatMap((place) => findings[place] ?? []) ?? [finding];
    if (members[0] !== finding || (finding.code === "tests_failed" && namesFailure)) return [];
    // The lines for the tests tell of these.
    if (/^test_(renamed|rewritten)$/.test(finding.code) && finding.severity === "info" && finding.test) return [];
    const { code, message, path, line } = finding;
    const { severity } = members.toSorted(byUrgency)[0] ?? finding;
    const known = Object.hasOwn(codes, code) ? codes[code] : undefined;
    const paste = extensions?.behaviour?.differences.find(
      (each) =>
        code === "behaviour_changed" && each.path === path && each.line === line && message.startsWith(each.input),
    )?.test;
    return {
      ...{ code, severity, message, path },
      ...(paste && severity !== "info" && { paste }),
      // The line of any other finding is one in the envelope or the proposal, and not in the file that `path` names.
      ...(known && line && { line }),
      ...(severity !== "info" && known?.remedy && { remedy: known.remedy }),
      ...(cause && aboutCause(cause, severity === "info", members)),
    };
  });
  return shown.sort(byUrgency);
}

const byUrgency = (a: { severity: string }, b: { severity: string }) =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

function aboutCause(
  { id, summary, marks, replay, output, accepted }: Cause,
  isSettled: boolean,
  members: Judged["findings"],
) {
  const tests = [...new Set(members.flatMap(({ test }) => test ?? []))];
  return {
    id,
    message: isSettled && accepted ? `${summary}; accepted by ${accepted.by}: ${accepted.reason}` : summary,
    tests,
    acceptable: !isSettled && marks !== undefined,
    replayable: replay !== undefined,
    ...(output && { output }),
    ...(replay?.mutant?.patch && { patch: replay.mutant.patch }),
  };
}
