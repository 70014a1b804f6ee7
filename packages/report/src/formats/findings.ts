import type { ShownFinding } from "../model.js";
import { capped, findingText } from "./selection.js";

/** Of one code and severity. The receipt has the rest. */
const MOST_ALIKE = { error: 20, warning: 20, info: 5 };

/** Runs of findings with one code and severity, so that their remedy is said once. */
export function alikeFindings(findings: readonly ShownFinding[]): ShownFinding[][] {
  const runs: ShownFinding[][] = [];
  for (const finding of findings) {
    const run = runs.find(([first]) => first?.code === finding.code && first.severity === finding.severity);
    if (run) run.push(finding);
    else runs.push([finding]);
  }
  return runs;
}

export const findingLine = (finding: ShownFinding) =>
  `  ${finding.severity}: ${findingText(finding)} [${finding.code}]`;

export function findingLines(findings: readonly ShownFinding[]): string[] {
  return alikeFindings(findings).flatMap((run) => [
    ...capped(run, MOST_ALIKE[run[0]?.severity ?? "info"], findingLine, (text) => `  ${text}`),
    ...(run[0]?.remedy ? [`    next: ${run[0].remedy}`] : []),
  ]);
}
