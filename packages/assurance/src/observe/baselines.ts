// Many oracles share one run, so one's failure must not be held against another.
import { dirname } from "node:path/posix";
import { groupBy } from "@counterfoil/core/internal";
import { ResultIndex, type Suite, type TestRun } from "@counterfoil/trial/internal";
import { baselineCause, type Oracle, type OracleRuns, selectionOf } from "./oracle.js";

/** For each oracle, the run of the unchanged tree that says most about it. `first` has run them all. */
export async function findBaselines(
  suite: Suite,
  tree: string,
  oracles: readonly Oracle[],
  first: TestRun,
): Promise<Map<Oracle, OracleRuns>> {
  const found = new Map<Oracle, OracleRuns>();

  /** Returns those of which the run says nothing, since something else in it went wrong. */
  function take(some: readonly Oracle[], baseline: TestRun): Oracle[] {
    for (const oracle of some) found.set(oracle, { baseline });
    return some.filter((oracle) => baselineCause(oracle, baseline) !== "oracle_failed" && !isClean(baseline));
  }

  async function isolate(some: readonly Oracle[], last: TestRun): Promise<void> {
    const reported = selectionOf(some.flatMap((oracle) => oracle.testsIn(first)));
    if (some.length === 0 || !reported || !last.runners?.length) return;
    const run = await suite.run(tree, { only: [...reported, ...some.flatMap(({ defined }) => defined)] });
    const open = take(some, run).filter((oracle) => !isUnloadable(oracle, run));
    const failedIn = new Set(run.tests?.flatMap(({ outcome, file }) => (outcome === "failed" ? [file] : [])));
    const isNear = (oracle: Oracle) =>
      [...oracle.defined, ...oracle.testsIn(run)].some(({ file }) => failedIn.has(file));
    const [near, far] = [open.filter(isNear), open.filter((oracle) => !isNear(oracle))];
    if (open.length < some.length) return isolate(open, run);
    const halves = [near.slice(0, near.length / 2), near.slice(near.length / 2)];
    const parts = near.length === 0 ? byFolder(far) : far.length > 0 ? [near, far] : halves;
    if (failedIn.size > 0 && parts.every(({ length }) => length < some.length))
      for (const part of parts) await isolate(part, run);
  }

  await isolate(take(oracles, first), first);

  const causeOf = (oracle: Oracle) => baselineCause(oracle, found.get(oracle)?.baseline ?? first);
  const accused = oracles.filter((oracle) => causeOf(oracle) === "oracle_failed");
  // A threshold for coverage fails any run that is not whole.
  const unexplained = oracles.filter((oracle) => {
    const { selected, problem, tests } = found.get(oracle)?.baseline ?? first;
    return causeOf(oracle) === "oracle_errored" && selected && !problem && !tests?.some(hasFailed);
  });
  if (accused.length + unexplained.length === 0) return found;

  const whole = await suite.run(tree, { fresh: true });
  if (isClean(whole)) take(unexplained, whole);
  const results = new ResultIndex(whole.tests);
  for (const oracle of accused) {
    const failed = oracle.testsIn(found.get(oracle)?.baseline ?? first).filter(hasFailed);
    if (!failed.every((test) => results.outcomeOf(test) === "passed")) continue;
    const message = `${failed[0]?.id} failed, and then passed with the whole suite; it is flaky, or depends on other tests`;
    found.set(oracle, { baseline: whole, obstacle: { cause: "oracle_unsteady", message } });
  }
  return found;
}

const hasFailed = ({ outcome }: { outcome: string }) => outcome === "failed";
const isClean = ({ exitCode, problem }: TestRun) => exitCode === 0 && !problem;

function isUnloadable({ defined }: Oracle, { tests }: TestRun): boolean {
  const broken = (tests ?? []).filter(({ group, names }) => group === "unloadable" && !names?.length);
  return broken.some((group) => defined.some(({ file }) => file === group.file));
}

/** A package that does not build names no file. */
function byFolder(oracles: readonly Oracle[]): Oracle[][] {
  const foldersOf = ({ defined }: Oracle) => [...new Set(defined.map(({ file = "" }) => dirname(file)))].join("\n");
  return [...groupBy(oracles, foldersOf).values()];
}
