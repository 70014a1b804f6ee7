import { judgeChange, settleTrial, suspectsIn } from "@counterfoil/check/internal";
import type { Finding, Limitation } from "@counterfoil/core/internal";
import type { Redactor } from "@counterfoil/redact";
import type { Source } from "@counterfoil/trial";
import type { Rivals } from "./against-fix.js";

export interface Reading {
  source: Source;
  /** The base with the hidden tests, so that a special case for one of their inputs shows. */
  baseline: string;
  tests: readonly string[];
  redactor: Redactor;
  /** The baseline with the task's own fix, where that is at hand. */
  fixed(): Promise<string | undefined>;
  /** Undefined where the fix is withheld. */
  rivals(): Promise<Rivals | undefined>;
  /** Runs the two side by side even if reading suspects nothing. */
  compare?: boolean;
}

/** Reads a solution as `check` would. What the task's own fix does too is no reason for doubt. */
async function readSolution(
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

/** What reading finds in a solution and, where it suspects a special case or is told to, what running shows. */
export async function doubtsOf(
  solved: string,
  reading: Reading,
): Promise<{ findings: Finding[]; limitations: Limitation[] }> {
  const { source, baseline, tests, redactor, fixed, rivals, compare } = reading;
  const read = await readSolution(solved, reading);
  const suspect = (head: string) =>
    suspectsIn({ source, base: baseline, head, settings: settleTrial({ tests }, {}), redactor });
  const suspects = await suspect(solved);
  const reference = suspects.branches.length > 0 ? await fixed() : undefined;
  const excused = reference === undefined ? [] : (await suspect(reference)).branches;
  const countIn = (all: Finding[], { path }: Finding) => all.filter((each) => each.path === path).length;
  const branches = suspects.branches.filter((each) => countIn(suspects.branches, each) > countIn(excused, each));
  const pair = compare || branches.length > 0 ? await rivals() : undefined;
  if (!pair)
    return {
      ...read,
      findings: [...read.findings, ...branches.flatMap(({ isClose, ...found }) => (isClose ? found : []))],
    };
  const run = await (await import("./against-fix.js")).againstFix(pair, { ...suspects, branches });
  return { findings: [...read.findings, ...run.findings], limitations: [...read.limitations, ...run.limitations] };
}
