import type { Finding } from "@counterfoil/core";
import { type Mutant, orderMutants } from "@counterfoil/mutate";
import { definitionsOf, type SourceFile } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { ChangeText } from "../reading/change.js";
import type { Lab, TestFiles } from "./lab.js";
import type { ChangedUnit } from "./new-logic.js";
import type { Unit, Units } from "./units.js";

export type TestFinding = Finding & { test?: string };
export type Definition = SourceFile["tests"][number];

export interface Context {
  change: ChangeText;
  lab: Lab;
  units: Units;
  changed: ChangedUnit[];
  seed: string;
  /** Whether to run every experiment. If not, only the comparison that can clear a vanished test is run. */
  all: boolean;
  /** The results of the runs with no mutant. */
  head: readonly TestResult[];
  newTestsOnBase: readonly TestResult[];
  oldTestsOnHead: readonly TestResult[];
  /** Tests of the base that the head lacks under any name. */
  vanished: readonly TestResult[];
  /** The ids of vanished tests that the user has waived. */
  excused: ReadonlySet<string>;
  /** The test files that the change adds or edits. */
  touched: TestFiles;
}

/** It yields each finding once it is proved, so that running out of time loses none. */
export type Experiment = (context: Context) => AsyncIterable<TestFinding>;

export type Placed = { mutant: Mutant; unit: Unit };

/** The units' mutants: those of the first rank first, and in the seed's order within each rank. */
export function inOrder(ranks: readonly Unit[][], seed: string): Placed[] {
  const homes = new Map(ranks.flat().flatMap((unit) => unit.mutants.map((mutant) => [mutant, unit])));
  const mutants = new Set(
    ranks.flatMap((rank) =>
      orderMutants(
        rank.flatMap((unit) => unit.mutants),
        seed,
      ),
    ),
  );
  return [...mutants].flatMap((mutant) => {
    const unit = homes.get(mutant);
    return unit ? { mutant, unit } : [];
  });
}

export const describeMutant = ({ description, path, line }: Mutant) => `${description} at ${path}:${line}`;

/** Whether a result comes from a definition: as itself, as a row of its table, or as a subtest with no source of its own. */
export function comesFrom(
  { file, names = [], group }: TestResult,
  source: SourceFile,
  definition: Definition,
): boolean {
  return (
    file === source.path && !group && definitionsOf(source.tests, names).some((each) => each.definition === definition)
  );
}
