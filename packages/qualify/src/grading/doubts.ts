import { judgeChange, settleTrial } from "@counterfoil/check";
import type { Finding, Limitation } from "@counterfoil/core";
import type { Redactor } from "@counterfoil/redact";
import type { Source } from "@counterfoil/trial";

export interface Reading {
  source: Source;
  /** The base with the hidden tests, so that a special case for one of their inputs shows. */
  baseline: string;
  tests: readonly string[];
  redactor: Redactor;
  /** The baseline with the task's own fix, where that is at hand. */
  fixed(): Promise<string | undefined>;
}

/** Reads a solution as `check` would. What the task's own fix does too is no reason for doubt. */
export async function readSolution(
  solved: string,
  { source, baseline, tests, redactor, fixed }: Reading,
): Promise<{ findings: Finding[]; limitations: Limitation[] }> {
  const settings = settleTrial({ tests }, {});
  const read = (head: string) => judgeChange({ source, base: baseline, head, settings, redactor }, undefined, []);
  const { findings, limitations } = await read(solved);
  const reference = findings.some(({ severity }) => severity !== "info") ? await fixed() : undefined;
  const excused = reference === undefined ? [] : (await read(reference)).findings;
  return {
    findings: findings.map(({ code, severity, message, path, line }) => {
      // Each finding of the fix excuses one of the solution's.
      const at = excused.findIndex((each) => each.code === code && each.path === path);
      if (at >= 0) excused.splice(at, 1);
      return {
        ...{ code, message },
        severity: at >= 0 || severity === "info" ? "info" : "warning",
        ...(path !== undefined && { path }),
        ...(line !== undefined && { line }),
      };
    }),
    limitations: limitations.filter(({ code }) => code !== "no_tests_run"),
  };
}
