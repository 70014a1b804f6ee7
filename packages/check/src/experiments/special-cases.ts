import type { Context, TestFinding } from "./experiment.js";

/** Switches off each branch that reading took for a special case, and names the tests that pass only through it. */
export async function* specialCases(
  { changed, lab }: Context,
  suspected: readonly TestFinding[],
): AsyncIterable<TestFinding> {
  for (const finding of suspected.filter(({ code }) => code === "test_special_cased")) {
    for (const { unit, mutants } of changed.filter((each) => each.unit.source.path === finding.path)) {
      const [off] = mutants
        .filter(
          ({ line, kind, description }) =>
            line === finding.line && kind === "condition" && description.endsWith("false"),
        )
        .sort((a, b) => b.end - b.start - (a.end - a.start));
      const failed = off ? (await lab.plant(off, unit, "new", undefined)).failed : [];
      const names = failed
        .slice(0, 3)
        .map(({ id }) => id)
        .join(", ");
      if (names) yield { ...finding, message: `${finding.message}. With that branch switched off, ${names} fails` };
    }
  }
}
