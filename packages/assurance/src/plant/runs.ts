import { applyEdits, type Mutant, type Unit } from "@counterfoil/mutate";
import { ResultIndex, type Suite, type TestRun } from "@counterfoil/trial";
import type { Bench } from "../observe/bench.js";
import { once } from "../project.js";
import type { ProductCode } from "./product-code.js";
import type { Search } from "./search.js";

export interface Lab {
  bench: Bench;
  code: ProductCode;
  suite: Suite;
}

export type Edit = Pick<Mutant, "start" | "end" | "replacement"> & { unit: Unit };

export interface Run {
  run: TestRun;
  results: ResultIndex;
  /** How many edits the code had. */
  edits: number;
}

/** The first, second and later runs of the same tests on the same code. Each is made when it is asked for. */
export type Runs = (attempt: number) => Promise<Run>;

/** An edit may make the tests this many times slower, and take this much longer, before they count as hung. */
const PATIENCE = { factor: 3, seconds: 5 };

export function runsOf({ bench, suite }: Lab, edits: Edit[], searches: Search[]): Runs {
  const selections = searches.map(({ selection }) => selection);
  const only = selections.includes(undefined) ? undefined : selections.flatMap((each) => each ?? []);
  const usual = Math.max(...searches.map(({ subject }) => subject.runs.baseline?.seconds ?? 0));
  const timeout = Math.min(bench.timeout, usual * PATIENCE.factor + PATIENCE.seconds);
  let tree: Promise<string> | undefined;
  return once(async (_attempt) => {
    if (edits.length > 0) tree ??= bench.source.overlay(bench.tree, applyEdits(edits));
    const run = await suite.run((await tree) ?? bench.tree, { only, timeout, fresh: true });
    return { run, results: new ResultIndex(run.tests), edits: edits.length };
  });
}
