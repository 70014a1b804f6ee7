import type { ReportedTest } from "../results.js";

/** A file whose process failed. A plain script has no tests to load, so it ran. */
export function wholeFileFailure(file: string, stderr: string, isScript = false): ReportedTest {
  // Node ends its account of an uncaught error with its version.
  const group = !isScript && /^Node\.js v\d/m.test(stderr) ? "unloadable" : "ran";
  const message = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim().split("\n").at(-1);
  return { file, names: [], outcome: "failed", group, message };
}
