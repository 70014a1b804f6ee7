// Gives each test, in every run, the id that it has on the head.
import { groupBy } from "@counterfoil/core/internal";
import { alignTests, type TestResult, type TestRun } from "@counterfoil/trial";
import type { Role } from "../settings.js";
import type { Rename, Runs, Tested } from "./evidence.js";
import { idsWhere, listTests, testFinder, wasCutShort } from "./lists.js";
import { findRenames } from "./renames.js";

const OTHERS = ["base", "base_with_tests", "head_with_original_tests"] as const;

export async function settleIdentities(tested: Tested): Promise<{ runs: Runs; renames: Rename[] }> {
  let runs = alignRuns(tested.runs, () => undefined);
  if (wasCutShort(runs.head)) return { runs, renames: [] };
  const gone = listTests(runs).vanished.map(testFinder(runs));
  const onBase = idsWhere(runs.base, () => true);
  const added = runs.head.tests?.filter(({ id }) => !onBase.has(id)) ?? [];
  const renames = gone.length > 0 && added.length > 0 ? await findRenames({ ...tested, runs }, gone, added) : [];
  runs = followRenames(runs, renames);
  const pairs = await volatilePairs({ ...tested, runs });
  return {
    runs: pairs.size > 0 ? alignRuns(runs, (role) => pairs.get(role)) : runs,
    renames: renames.filter(({ computed }) => !computed),
  };
}

function alignRuns(runs: Runs, pairsFor: (role: Role) => ReadonlyMap<string, string> | undefined): Runs {
  const aligned = { ...runs };
  for (const role of OTHERS) {
    const run = runs[role];
    if (role === "base_with_tests" && run === runs.base) aligned[role] = aligned.base;
    else if (run !== runs.head && run.tests)
      aligned[role] = { ...run, tests: alignTests(run.tests, runs.head.tests ?? [], pairsFor(role)) };
  }
  return aligned;
}

/** A renamed test keeps its old file and names in the old runs, so that it can still be run there. */
function followRenames(runs: Runs, renames: Rename[]): Runs {
  const heirs = new Map(renames.map(({ from, to }) => [from.id, to]));
  const followed = { ...runs };
  for (const role of renames.length > 0 ? OTHERS : []) {
    const present = idsWhere(runs[role], () => true);
    const tests = runs[role].tests?.map((test) => {
      const heir = heirs.get(test.id);
      return heir && !present.has(heir.id) ? { ...test, id: heir.id, key: heir.key } : test;
    });
    followed[role] = { ...runs[role], tests: tests ?? null };
  }
  return followed;
}

/** Some ids hold a random value or a time. Only a second run can tell those from a parameter that was swapped. */
async function volatilePairs({ suite, trees, runs, onStep }: Tested): Promise<Map<Role, Map<string, string>>> {
  const pairs = new Map<Role, Map<string, string>>();
  const lacking = (run: TestRun, other: TestRun): TestResult[] => {
    const present = idsWhere(other, () => true);
    return run.tests?.filter(({ id, group }) => !group && !present.has(id)) ?? [];
  };
  const inFilesOf = (others: TestResult[]) => {
    const files = new Set(others.map(({ file }) => file));
    return ({ file }: TestResult) => files.has(file);
  };
  const unmatched = OTHERS.map((role) => {
    const [own, heads] = [lacking(runs[role], runs.head), lacking(runs.head, runs[role])];
    return { role, own: own.filter(inFilesOf(heads)), heads: heads.filter(inFilesOf(own)) };
  }).filter(({ own }) => own.length > 0);
  if (unmatched.length === 0) return pairs;

  onStep?.("looking for ids that change from run to run");
  const onHead = await suite.volatile(
    trees.head,
    runs.head,
    unmatched.flatMap(({ heads }) => heads),
  );
  const byTree = new Map<string, Map<string, string>>();
  for (const { role, own, heads } of onHead.size > 0 ? unmatched : []) {
    const steady = byTree.get(trees[role]) ?? (await suite.volatile(trees[role], runs[role], own));
    byTree.set(trees[role], steady);
    const free = groupBy(
      heads.filter(({ id }) => onHead.has(id)),
      ({ id }) => onHead.get(id),
    );
    // The tests that fill in a partial run come from another run, whose ids have already been checked.
    const shapeOf = (id: string) => steady.get(id) ?? byTree.get(trees.base)?.get(id);
    pairs.set(
      role,
      new Map(
        own.flatMap(
          ({ id }) =>
            free
              .get(shapeOf(id))
              ?.splice(0, 1)
              .map((heir): [string, string] => [id, heir.id]) ?? [],
        ),
      ),
    );
  }
  return pairs;
}
