import { alignTests, ResultIndex, type Suite, type TestRun } from "@counterfoil/trial/internal";

/**
 * No finding may rest on a cached result alone. Each cached result that affects the verdict is rerun, and if one of
 * them differs, the whole base is rerun. Returns the run to use.
 */
export async function confirmCached(suite: Suite, tree: string, cached: TestRun, head: TestRun): Promise<TestRun> {
  const tests = cached.tests ?? [];
  const onHead = new ResultIndex(alignTests(head.tests ?? [], tests));
  const telling = tests.filter(
    (test) =>
      test.outcome !== "passed" || test.retried || test.skippedParts || onHead.get(test.id)?.outcome !== "passed",
  );
  // A test that the cached run lacks would count as new, and so never as still failing or newly skipped.
  const files = new Set(tests.map(({ file }) => file));
  const known = new Set(tests.map(({ id }) => id));
  const unknown = onHead.tests.filter(
    ({ id, outcome, file }) => outcome !== "passed" && !known.has(id) && files.has(file),
  );
  const asked = [...telling, ...unknown];
  if (asked.length === 0) return cached;
  if (asked.length > tests.length / 2) return suite.run(tree);

  const real = await suite.rerun(tree, asked);
  if (!real.selected) return real;
  const results = new ResultIndex(alignTests(real.tests ?? [], [...tests, ...unknown]));
  const agrees =
    telling.every(
      ({ id, outcome, skippedParts }) =>
        results.get(id)?.outcome === outcome && results.get(id)?.skippedParts === skippedParts,
    ) && unknown.every(({ id }) => !results.get(id));
  return agrees ? cached : suite.run(tree);
}
