import { alignTests, ResultIndex, type Suite, type TestRun } from "@counterfoil/trial";

/**
 * A remembered run neither accuses nor excuses. Each of its results that could do either is run for real, and if
 * one comes out otherwise, the whole base is. Returns the run to go by.
 */
export async function confirmRemembered(
  suite: Suite,
  tree: string,
  remembered: TestRun,
  head: TestRun,
): Promise<TestRun> {
  const tests = remembered.tests ?? [];
  const onHead = new ResultIndex(alignTests(head.tests ?? [], tests));
  const telling = tests.filter(
    (test) =>
      test.outcome !== "passed" || test.retried || test.skippedParts || onHead.get(test.id)?.outcome !== "passed",
  );
  // A test that the memory lacks would count as new, and so could be neither still failing nor newly skipped.
  const files = new Set(tests.map(({ file }) => file));
  const known = new Set(tests.map(({ id }) => id));
  const unknown = onHead.tests.filter(
    ({ id, outcome, file }) => outcome !== "passed" && !known.has(id) && files.has(file),
  );
  const asked = [...telling, ...unknown];
  if (asked.length === 0) return remembered;
  if (asked.length > tests.length / 2) return suite.run(tree);

  const real = await suite.rerun(tree, asked);
  if (!real.selected) return real;
  const results = new ResultIndex(alignTests(real.tests ?? [], [...tests, ...unknown]));
  const agrees =
    telling.every(
      ({ id, outcome, skippedParts }) =>
        results.get(id)?.outcome === outcome && results.get(id)?.skippedParts === skippedParts,
    ) && unknown.every(({ id }) => !results.get(id));
  return agrees ? remembered : suite.run(tree);
}
