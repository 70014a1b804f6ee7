import { groupBy, memoize } from "@counterfoil/core/internal";
import type { Criterion, Links } from "@counterfoil/criteria/internal";
import type { TestResult, TestRun } from "@counterfoil/trial";
import type { Project } from "../project.js";

/** For any run, the results of the tests that cite each criterion. */
export function resultsByCriterion(project: Project, links: Links, criteria: readonly Criterion[]) {
  const defined = groupBy(
    criteria.flatMap((criterion) => links.testsOf(criterion)),
    ({ names }) => names.at(-1),
  );
  const citedBy = memoize((place: string) => links.criteriaOf(JSON.parse(place)));
  return memoize((run: TestRun) => {
    const tests = run.tests?.filter(({ group }) => !group) ?? [];
    const byTitle = groupBy(tests, ({ names }) => names?.at(-1));
    const found = new Map<Criterion, TestResult[]>();
    for (const test of tests) {
      const title = test.names?.at(-1);
      const [home, ...elsewhere] = new Set(defined.get(title)?.map(({ file }) => file));
      // TAP and JUnit XML may name no file. A title that only one test has will do.
      const isPlaced =
        project.has(test.file ?? "") || !home || elsewhere.length > 0 || byTitle.get(title)?.length !== 1;
      const placed = isPlaced ? test : { ...test, file: home };
      for (const criterion of citedBy(JSON.stringify({ file: placed.file, names: placed.names })))
        found.set(criterion, [...(found.get(criterion) ?? []), placed]);
    }
    return found;
  });
}
