// A large function has more mutants than there is time for, and an edited test takes only a few of its branches.
import { groupBy } from "@counterfoil/core";
import { applyEdits, type Branch, branchesIn } from "@counterfoil/mutate";
import type { TestResult } from "@counterfoil/trial";
import type { Placed } from "./experiment.js";
import type { Lab, TestFiles } from "./lab.js";
import type { Unit } from "./units.js";

/** So few mutants usually fit the budget in any order. */
const FEW_MUTANTS = 30;
/** A test stops at the first tripwire that it meets, so each run shows one more of its branches. */
const MOST_RUNS = 6;

type Wired = Branch & { unit: Unit; word: string };

const textsWith = (branches: Wired[]) =>
  applyEdits(branches.flatMap(({ tripwire, word, unit }) => tripwire(word).map((edit) => ({ ...edit, unit }))));

/** The branches that the tests were seen to take, in that order, and whether the tests took no others. */
async function follow(branches: Wired[], tests: readonly TestResult[], files: TestFiles, lab: Lab) {
  const taken: Wired[] = [];
  for (let run = 0; run < MOST_RUNS; run++) {
    const open = branches.filter((branch) => !taken.includes(branch));
    const messages = open.length > 0 ? await lab.failuresOf(tests, files, textsWith(open)) : "";
    const tripped = open.filter(({ word }) => messages.includes(word));
    // If no tripwire ever went off, the tests may be catching the errors.
    if (tripped.length === 0) return { taken, isAll: taken.length > 0 };
    taken.push(...tripped);
  }
  return { taken, isAll: false };
}

/** Within each rank, the mutants in the branches that the old tests take go first. None is left out. */
export async function takenBranchesFirst(
  placed: Placed[],
  ranks: Unit[][],
  { tests, files, lab }: { tests: readonly TestResult[]; files: TestFiles; lab: Lab },
): Promise<Placed[]> {
  if (placed.length <= FEW_MUTANTS || tests.length === 0) return placed;
  // A function inside another is a unit of its own, and must not be wired twice.
  const found = ranks.flat().flatMap((unit) => branchesIn(unit.source, unit.node).map((each) => ({ ...each, unit })));
  const branches = [...new Map(found.map((branch) => [branch.node, branch])).values()].map((branch, at) => ({
    ...branch,
    word: `reached-${at}-`,
  }));
  const { taken, isAll } = await follow(branches, tests, files, lab);

  const byFile = groupBy(branches, ({ unit }) => unit.source.path);
  const keyed = placed.map((each) => {
    const { path, start, end } = each.mutant;
    const holds = (node: Branch["condition"]) => node !== undefined && node.start <= start && end <= node.end;
    const inFile = byFile.get(path) ?? [];
    const home = inFile.findLast(({ node }) => holds(node));
    const guarded = inFile.findLast((branch) => holds(branch.condition) && taken.includes(branch)) ?? home;
    // The last branch that a test takes is the likeliest to be its own.
    const depth = guarded ? taken.indexOf(guarded) : -1;
    const isAside = isAll && home !== undefined && depth < 0;
    return { each, isAside: Number(isAside), rank: ranks.findIndex((rank) => rank.includes(each.unit)), depth };
  });
  return keyed.sort((a, b) => a.isAside - b.isAside || a.rank - b.rank || b.depth - a.depth).map(({ each }) => each);
}
