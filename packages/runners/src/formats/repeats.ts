import type { ReportedTest } from "../results.js";

/** `isOneTest` says when that is certain, since a second entry may also be another test with the same name. */
export function joinRepeats(tests: ReportedTest[], isOneTest: (failure: ReportedTest) => boolean): ReportedTest[] {
  const joined: ReportedTest[] = [];
  const failed = new Map<string, ReportedTest>();
  for (const test of tests) {
    const key = failed.size > 0 || test.outcome === "failed" ? JSON.stringify([test.file, test.place, test.names]) : "";
    const earlier = failed.get(key);
    if (earlier && test.outcome === "passed") {
      Object.assign(earlier, { outcome: "passed", retried: true, message: undefined });
      failed.delete(key);
    }
    if (earlier && test.outcome !== "skipped") continue;
    joined.push(test);
    if (test.outcome === "failed" && isOneTest(test)) failed.set(key, test);
  }
  return joined;
}
