// Settles what an earlier run has judged, and hands the other claims to the search, a few files at a time.
import { groupBy } from "@counterfoil/core/internal";
import { keyOf, withExperiment } from "@counterfoil/experiment/internal";
import type { Suite } from "@counterfoil/trial/internal";
import type { Bench } from "../observe/bench.js";
import type { ProductCode } from "./product-code.js";
import { apply, type Claim, judge, type Search, settle, type Verdict } from "./search.js";

/** The tests of so many files are judged to the end before the next are started, so that a stop loses little. */
const FILES_AT_ONCE = 10;
const TEST_FILE = /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$/;

/** Gives each claim a mutant that its assertions catch, or the reason why it has none. */
export async function plantMutants(
  bench: Bench,
  code: ProductCode,
  suite: Suite,
  claims: readonly Claim[],
  onDone: (count: number) => void,
): Promise<void> {
  const { source, tree, mutateSeconds, fresh } = bench;
  if (claims.length === 0) return;
  if (!(await suite.mayMutate()))
    return settle(claims, {
      cause: "no_mutants",
      message: "this machine has no sandbox for mutants; --unconfined runs them without one",
    });
  const passing = ({ oracle, runs: { baseline } }: Claim) =>
    baseline ? oracle.testsIn(baseline).filter(({ outcome, group }) => outcome === "passed" && !group) : [];

  const options = { source, suite, tree, isTest: await code.notProduct(), seconds: mutateSeconds, fresh };
  await withExperiment(options, async (experiment) => {
    for (const { runs } of claims)
      Object.assign(runs, { caught: undefined, obstacle: undefined, falsified: undefined });
    const results = [...new Map(claims.flatMap(passing).map((test) => [test.id, test])).values()];
    const side = experiment.side(
      tree,
      results,
      bench.project.paths.filter((path) => TEST_FILE.test(path)),
    );
    const runnable = new Map(side.tests.map((test) => [keyOf(test), test]));
    const open: Search[] = [];
    for (const own of groupBy(claims, (claim) => JSON.stringify([claim.within, passing(claim).map(keyOf)])).values()) {
      const tests = [
        ...new Set(
          own
            .slice(0, 1)
            .flatMap(passing)
            .flatMap((test) => runnable.get(keyOf(test)) ?? []),
        ),
      ];
      const key = [own[0]?.within, bench.mostMutants];
      const search: Search = { tests, claims: own, key, tried: [], waiting: [] };
      const verdict = await experiment.kept<Verdict>(side, tests, key);
      if (verdict) apply(bench, search, verdict);
      else open.push(search);
    }
    onDone(claims.length - open.flatMap((search) => search.claims).length);

    const byFile = [...groupBy(open, ({ tests }) => tests[0]?.file).values()];
    while (byFile.length > 0 && !experiment.isOutOfTime) {
      const searches = byFile.splice(0, FILES_AT_ONCE).flat();
      const asked = new Set(searches.flatMap(({ tests }) => tests));
      const tests = side.tests.filter((test) => asked.has(test));
      const subject = await experiment.survey(side, tests);
      const planting = subject && (await experiment.plant(subject.mutants, [[side, tests]], subject));
      if (planting) await judge({ bench, code, experiment, side, subject, planting }, searches, onDone);
      await planting?.close();
    }
    const late = claims.filter(({ runs }) => !runs.caught && !runs.obstacle);
    settle(late, { cause: "out_of_time", message: "the time ran out; run it again to go on from there" });
  });
}
