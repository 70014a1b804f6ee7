import type { Context, TestFinding } from "./experiment.js";

/** Switches off each branch that reading took for a special case, and names the tests that pass only through it. */
export async function specialCases({ evidence, experiment, now }: Context): Promise<TestFinding[]> {
  const proved: TestFinding[] = [];
  for (const finding of evidence.reading.findings.filter(({ code }) => code === "test_special_cased")) {
    const [off] = (await experiment.mutantsIn(finding.path ?? "", new Set([finding.line ?? 0])))
      .filter(({ kind, description }) => kind === "condition" && description.endsWith("false"))
      .sort((a, b) => b.end - b.start - (a.end - a.start));
    const names = (off ? (await experiment.confirm(now, off)).catchers : [])
      .slice(0, 3)
      .map(({ id }) => id)
      .join(", ");
    if (names)
      proved.push({ ...finding, message: `${finding.message}. With that branch switched off, ${names} fails` });
  }
  return proved;
}
