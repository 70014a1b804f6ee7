import { statSync } from "node:fs";
import { basename } from "node:path";
import { readBounded } from "@counterfoil/core";
import type { RunnerReport } from "../results.js";

export const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/** Notes the files that match now. The function that it returns lists those written since. */
export async function watchReports(patterns: readonly string[], cwd: string): Promise<() => string[]> {
  const { globSync } = await import("tinyglobby");
  const options = { cwd, absolute: true, dot: true, followSymbolicLinks: false, ignore: ["**/node_modules/**"] };
  const stamps = () =>
    globSync([...patterns], options).map((path) => ({ path, written: statSync(path, { bigint: true }).mtimeNs }));
  const before = new Map(stamps().map(({ path, written }) => [path, written]));
  return () =>
    stamps()
      .filter(({ path, written }) => before.get(path) !== written)
      .map(({ path }) => path)
      .sort();
}

/** One report for each file of JUnit XML. */
export async function readJunitFiles(paths: readonly string[]): Promise<RunnerReport[]> {
  if (paths.length === 0) return [];
  const { parseJunit } = await import("./junit.js");
  return paths.map((path) => {
    try {
      return parseJunit(readBounded(path, MAX_REPORT_BYTES));
    } catch (error) {
      const cause = error instanceof Error ? error.message.split("\n")[0] : error;
      return { tests: [], fault: `the report ${basename(path)} cannot be read: ${cause}` };
    }
  });
}
