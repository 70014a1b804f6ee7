import { groupBy } from "@counterfoil/core/internal";
import type { TestResult } from "@counterfoil/runners/internal";

/** If it is unclear which of several same-named tests a test became, the worst outcome is assumed. */
const WORST_LAST = { passed: 0, skipped: 1, failed: 2 };

/** Whether any id has been numbered, or holds a timing or position. */
const hasNamesakes = (tests: readonly TestResult[]) =>
  tests.some(({ id, key }) => key !== undefined && !key.startsWith(`${id}\0`));

const keyOf = ({ key, id }: TestResult) => key ?? id;

/**
 * Gives each of `tests` the id that the same test has in `target`. Tests with the same name are numbered in the order
 * that they ran, so an edit elsewhere can change their ids. `pairs` names further tests that are the same.
 */
export function alignTests(
  tests: readonly TestResult[],
  target: readonly TestResult[],
  pairs: ReadonlyMap<string, string> = new Map(),
): TestResult[] {
  // Most often the ids already say it all.
  if (pairs.size === 0 && !hasNamesakes(tests) && !hasNamesakes(target) && !tests.some(({ runner }) => runner))
    return [...tests];
  const byId = new Map(target.map((test) => [test.id, test]));
  const matches = new Map<TestResult, TestResult>();
  const taken = new Set<TestResult>();
  const match = (test: TestResult, other: TestResult | undefined) => {
    if (!other || matches.has(test) || taken.has(other)) return;
    matches.set(test, other);
    taken.add(other);
  };
  const matchBy = (key: (test: TestResult) => string) => {
    const free = groupBy(
      target
        .filter((each) => !taken.has(each))
        .reverse()
        .sort((a, b) => WORST_LAST[a.outcome] - WORST_LAST[b.outcome]),
      key,
    );
    for (const test of tests) if (!matches.has(test)) match(test, free.get(key(test))?.pop());
  };

  for (const test of tests) match(test, byId.get(pairs.get(test.id) ?? ""));
  // Among tests with the same name, those with the same outcome are taken to be the same test.
  matchBy((test) => `${test.outcome} ${keyOf(test)}`);
  matchBy(keyOf);
  // Only our own reporters are sure of a test's file.
  for (const test of tests) if (!test.runner || !byId.get(test.id)?.runner) match(test, byId.get(test.id));

  const used = new Set([...byId.keys(), ...tests.filter((test) => !matches.has(test)).map(({ id }) => id)]);
  return tests.map((test) => {
    const other = matches.get(test);
    if (other) return other.id === test.id && other.key === test.key ? test : { ...test, id: other.id, key: other.key };
    if (!byId.has(test.id)) return test;
    let count = 2;
    while (used.has(`${test.id} #${count}`)) count++;
    used.add(`${test.id} #${count}`);
    return { ...test, id: `${test.id} #${count}` };
  });
}
