import type { Outcome, TestResult } from "./reports/model.js";

/** Lists of test ids, each sorted. */
export interface Comparison {
  /** Red before and green after. A test that never ran before is not fixed, unless its file failed to load. */
  fixed: string[];
  /** Green on both sides. */
  stillPassing: string[];
  /** Red after, and not known to be red before. */
  broken: string[];
  stillFailing: string[];
  /** Reported before and absent after. */
  vanished: string[];
  /** Ran before, and skipped after. */
  newlySkipped: string[];
}

interface Results {
  tests: readonly TestResult[] | null;
}

export function compareRuns(before: Results, after: Results): Comparison {
  const [earlier, later] = [new Index(before), new Index(after)];
  const lists: Comparison = {
    fixed: [],
    stillPassing: [],
    broken: [],
    stillFailing: [],
    vanished: [],
    newlySkipped: [],
  };
  for (const test of later.tests) {
    const was = earlier.outcomeOf(test) ?? (earlier.couldNotLoad(test) ? "failed" : undefined);
    if (test.outcome === "failed") lists[was === "failed" ? "stillFailing" : "broken"].push(test.id);
    if (test.outcome === "passed" && was === "failed") lists.fixed.push(test.id);
    if (test.outcome === "passed" && was === "passed") lists.stillPassing.push(test.id);
    if (test.outcome === "skipped" && /passed|failed/.test(earlier.outcomeOf(test) ?? ""))
      lists.newlySkipped.push(test.id);
  }
  for (const test of earlier.tests) {
    // An entry for a whole file or group gives way to the tests in it.
    if (later.outcomeOf(test) || (test.group && later.hasMembersOf(test))) continue;
    if (!later.skipsGroupOf(test)) lists.vanished.push(test.id);
    else if (test.outcome !== "skipped") lists.newlySkipped.push(test.id);
  }
  for (const list of Object.values(lists)) list.sort();
  return lists;
}

const isWithin = (test: TestResult, group: TestResult) =>
  test.id.startsWith(`${group.id}::`) || test.id.startsWith(`${group.id} > `);

class Index {
  readonly tests: readonly TestResult[];
  readonly #outcomes: Map<string, Outcome>;
  readonly #skippedGroups: TestResult[];
  readonly #unloadable: Set<string | undefined>;

  constructor({ tests }: Results) {
    this.tests = tests ?? [];
    this.#outcomes = new Map(this.tests.map(({ id, outcome }) => [id, outcome]));
    this.#skippedGroups = this.tests.filter(({ group, outcome }) => group && outcome === "skipped");
    this.#unloadable = new Set(this.tests.filter(({ group }) => group === "unloadable").map(({ file }) => file));
    // A file that got as far as reporting a test did load; it crashed later.
    for (const { group, file } of this.tests) if (!group) this.#unloadable.delete(file);
  }

  outcomeOf({ id }: TestResult): Outcome | undefined {
    return this.#outcomes.get(id);
  }

  couldNotLoad({ file }: TestResult): boolean {
    return file !== undefined && this.#unloadable.has(file);
  }

  hasMembersOf(group: TestResult): boolean {
    // A failure must give way to a test that ran, or skipping all of a file would mend it.
    return this.tests.some(
      (test) => isWithin(test, group) && (test.outcome !== "skipped" || group.outcome === "skipped"),
    );
  }

  skipsGroupOf(test: TestResult): boolean {
    return this.#skippedGroups.some((group) => isWithin(test, group));
  }
}
