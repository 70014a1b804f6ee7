import { statSync } from "node:fs";
import { basename } from "node:path";
import { decodeText, readBounded } from "@counterfoil/core";
import type { Report, ReportedTest } from "./model.js";

const MAX_REPORT_BYTES = 256 * 1024 * 1024;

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

/** Reads JUnit XML, and the JSON of our own reporters. */
export async function readReports(paths: readonly string[], isOurs: (path: string) => boolean): Promise<Report> {
  const parts: ReportedTest[][] = [];
  let fault: string | undefined;
  for (const path of paths) {
    try {
      const text = decodeText(readBounded(path, MAX_REPORT_BYTES));
      const isJson = isOurs(path) && path.endsWith(".json");
      parts.push(isJson ? JSON.parse(text) : (await import("./junit.js")).parseJunit(text));
    } catch (error) {
      const cause = error instanceof Error ? error.message.split("\n")[0] : error;
      fault ??= isOurs(path)
        ? "the runner stopped before it had written its report"
        : `the report ${basename(path)} cannot be read: ${cause}`;
    }
  }
  return { tests: parts.flat(), fault };
}
