import { ResultIndex, type TestResult } from "@counterfoil/trial";
import type { Evidence } from "../../evidence/evidence.js";
import { wasCutShort } from "../../evidence/lists.js";
import { about, causeOf, type Found } from "../rule.js";

/** New tests that did not run. One that ran for some of its new parameters did run. */
export async function skippedNewTests({ runs, lists, shown = [], definitions, head }: Evidence): Promise<Found[]> {
  if (!runs.head.tests?.some(({ outcome }) => outcome === "skipped")) return [];
  const [onBase, original] = [new ResultIndex(runs.base.tests), new ResultIndex(runs.head_with_original_tests.tests)];
  const baseMissed = (test: TestResult) => wasCutShort(runs.base) || runs.base.stoppedEarly || onBase.hiderOf(test);
  const isNew = (test: TestResult) => !onBase.get(test.id) && !(baseMissed(test) && original.get(test.id));
  const added = runs.head.tests.filter(isNew);
  // These already have a finding, which says more.
  const reported = new Set([...lists.newly_skipped, ...shown.map(({ test }) => test)]);
  const skipped = added.filter(({ id, outcome }) => outcome === "skipped" && !reported.has(id));

  const definitionOf = async (test: TestResult) => (await definitions.of(head, test))[0]?.definition;
  const files = new Set(skipped.map(({ file }) => file));
  const ran = new Set(
    await Promise.all(added.filter(({ file, outcome }) => outcome !== "skipped" && files.has(file)).map(definitionOf)),
  );
  const found: Found[] = [];
  for (const test of skipped) {
    const definition = await definitionOf(test);
    if (definition && ran.has(definition)) continue;
    found.push(about(test, "test_undecided", "warning", `is new, and was skipped when the tests ran${causeOf(test)}`));
  }
  return found;
}
