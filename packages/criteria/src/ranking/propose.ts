import { groupBy } from "@counterfoil/core/internal";
import type { Target } from "../model.js";
import { isWithin, type ProjectFiles, type WrittenTest } from "../tests.js";
import type { Commits } from "./rank.js";

export interface Proposal extends Target {
  /** The likeliest first. They are guesses, for a person to judge. */
  tests: WrittenTest[];
}

export interface Search {
  project: ProjectFiles;
  tests: readonly WrittenTest[];
  commits: Commits;
  /** The tests to propose before any that the search finds. */
  favouritesOf(target: Target): WrittenTest[];
  isRejected(target: Target, test: WrittenTest): boolean;
}

const PROPOSED = 3;

/** A test and its subtest would be one proposal made twice. */
const isSame = (a: WrittenTest, b: WrittenTest) =>
  a.id === b.id ||
  (a.source === b.source && (isWithin(a.definition, b.definition) || isWithin(b.definition, a.definition)));

/** The tests that most likely check each of these criteria. */
export async function proposeTests(targets: readonly Target[], search: Search): Promise<Proposal[]> {
  if (targets.length === 0) return [];
  const { testRanker } = await import("./rank.js");
  const rankerOf = await testRanker(search.project, search.tests, search.commits);
  return [...groupBy(targets, ({ spec }) => spec)].flatMap(([spec, own]) => {
    const rank = rankerOf(spec);
    return own.map((target) => {
      const tests: WrittenTest[] = [];
      for (const test of [...search.favouritesOf(target), ...rank(target.criterion)]) {
        if (!search.isRejected(target, test) && !tests.some((other) => isSame(test, other))) tests.push(test);
        if (tests.length === PROPOSED) break;
      }
      return { ...target, tests };
    });
  });
}
