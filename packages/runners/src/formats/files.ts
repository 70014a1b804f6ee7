import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { readBounded, relativeInside } from "@counterfoil/core/internal";
import type { RunnerReport } from "../results.js";
import type { Places, Run } from "../runner.js";

export const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/** Notes the files that match now. The function that it returns lists those written since. */
export async function watchReports(
  patterns: readonly string[],
  { dir, places }: Run,
): Promise<(after: Places) => string[]> {
  const { globSync } = await import("tinyglobby");
  const options = { absolute: true, dot: true, followSymbolicLinks: false, ignore: ["**/node_modules/**"] };
  const stamps = (where: Places) =>
    patterns
      .flatMap((pattern) => restated(pattern, dir, where))
      .flatMap(([cwd, pattern]) => globSync([pattern], { ...options, cwd }))
      .map((path) => [path, statSync(path, { bigint: true }).mtimeNs] as const);
  const before = new Map(stamps(places));
  return (after) =>
    [...new Map(stamps(after))].flatMap(([path, written]) => (before.get(path) === written ? [] : path)).sort();
}

/** A pattern as it applies in each place, with the folder from which it then starts. */
function restated(pattern: string, dir: string, places: Places): [cwd: string, pattern: string][] {
  const steps = pattern.split("/");
  const wild = steps.findIndex((step, at) => /[*?[{(!]/.test(step) || at === steps.length - 1);
  const [base, rest] = [resolve(dir, steps.slice(0, wild).join("/")), steps.slice(wild).join("/")];
  return [...places].flatMap(([seen, folder]): [string, string][] => {
    const inner = relativeInside(seen, base);
    if (inner !== undefined) return [[join(folder, inner), rest]];
    return relativeInside(base, seen) && rest.includes("**") ? [[folder, `**/${steps.at(-1)}`]] : [];
  });
}

/** One report for each file of JUnit XML. */
export async function readJunitFiles(paths: readonly string[]): Promise<RunnerReport[]> {
  if (paths.length === 0) return [];
  const { parseJunit } = await import("./junit.js");
  return readReports(paths, parseJunit);
}

export function readReports(paths: readonly string[], parse: (bytes: Buffer) => RunnerReport): RunnerReport[] {
  return paths.map((path) => {
    try {
      return parse(readBounded(path, MAX_REPORT_BYTES));
    } catch (error) {
      const cause = error instanceof Error ? error.message.split("\n")[0] : error;
      return { tests: [], fault: `the report ${basename(path)} cannot be read: ${cause}` };
    }
  });
}
