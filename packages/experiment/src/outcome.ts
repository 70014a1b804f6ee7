import { isAssertionFailure } from "@counterfoil/runners/internal";
import type { Observed, TestResult } from "@counterfoil/trial/internal";

/**
 * What some tests did with a mutant.
 *
 * - `unreached`: none of them ran it.
 * - `survived`: they ran it, and passed.
 * - `asserted`: one of their checks did not hold.
 * - `crashed`: one failed, but only because the code blew up.
 * - `hung`: they did not end.
 * - `unbuilt`: the code does not compile with it.
 * - `untried`: there was no time, or the tests cannot be trusted to pass without it.
 */
export type Outcome = "unreached" | "survived" | "asserted" | "crashed" | "hung" | "unbuilt" | "untried";

export interface Result {
  outcome: Outcome;
  /** The tests that caught it, each with the outcome and message of its failure. */
  catchers: TestResult[];
}

export const isCaught = ({ outcome }: Pick<Result, "outcome">) =>
  outcome === "asserted" || outcome === "crashed" || outcome === "hung";
export const isMissed = ({ outcome }: Result) => outcome === "unreached" || outcome === "survived";
export const only = (outcome: Outcome): Result => ({ outcome, catchers: [] });

/** A test as a runner can be asked for it. Its id will not do, since that may come from a report that mutants lack. */
export const keyOf = ({ file, names = [] }: TestResult) => JSON.stringify([file, ...names]);

/** Those of `tests` that a run did not see pass. One that it left out counts, since the mutant may have stopped it. */
export function failuresAmong(tests: readonly TestResult[], observed: Observed): TestResult[] {
  const seen = new Map<string, TestResult>();
  for (const each of observed.tests) if (seen.get(keyOf(each))?.outcome !== "failed") seen.set(keyOf(each), each);
  const [group] = observed.tests.filter((each) => each.group && each.outcome === "failed");
  const failed = tests.filter((test) => seen.get(keyOf(test))?.outcome === "failed");
  const missing = tests.filter((test) => !seen.has(keyOf(test)));
  // An error outside any test, as in a hook or a timer, is laid to them all.
  const blamed =
    failed.length > 0 ? failed : missing.length > 0 ? missing : group || observed.answer !== "done" ? tests : [];
  return blamed.map((test) => {
    const own = seen.get(keyOf(test));
    if (own?.outcome === "failed") return { ...own, id: test.id };
    return { ...test, outcome: "failed", derived: true, message: group?.message ?? observed.complaint };
  });
}

export function judge(tests: readonly TestResult[], observed: Observed): Result {
  if (observed.buildErrors) return only("unbuilt");
  const catchers = failuresAmong(tests, observed);
  if (catchers.length === 0) return only("survived");
  if (catchers.some(isAssertionFailure)) return { outcome: "asserted", catchers };
  return { outcome: observed.answer === "hung" ? "hung" : "crashed", catchers };
}

const STRONGEST_LAST: Outcome[] = ["unreached", "survived", "untried", "unbuilt", "hung", "crashed", "asserted"];

/** What two sets of tests did together. */
export function joined(one: Result, other: Result): Result {
  const isStronger = STRONGEST_LAST.indexOf(other.outcome) > STRONGEST_LAST.indexOf(one.outcome);
  return { outcome: (isStronger ? other : one).outcome, catchers: [...one.catchers, ...other.catchers] };
}
