// The mutants in the lines that the change writes. They are planted once, for the new tests and for the new logic.
import { groupBy } from "@counterfoil/core/internal";
import { inTurns, type Planting } from "@counterfoil/experiment/internal";
import { type Mutant, orderMutants } from "@counterfoil/mutate";
import type { TestResult } from "@counterfoil/trial";
import type { Context } from "./experiment.js";
import type { ChangedUnit } from "./new-logic.js";

/** A sound test catches one of its first few. Any other is left to a closer look. */
const FIRST_TRIES = 6;

/** Go and Rust leave whole files and functions out of a build for another system. */
const isForAnotherBuild = ({ source, node }: ChangedUnit) =>
  /^\/\/go:build/m.test(source.text) ||
  /(^|[/_])(windows|win32|darwin|macos|wasm|plan9|\w*bsd)[/._]/.test(source.path) ||
  [node, ...node.ancestors()].some((each) =>
    /#\[cfg\([^\]]*\]\s*(#\[.*\]\s*)*$/.test(source.text.slice(Math.max(0, each.start - 200), each.start)),
  );

export interface ChangedCode {
  units: Map<ChangedUnit, Mutant[]>;
  planting: Planting;
  /** The tests that are mapped: those that the change touches, or else all. */
  first: readonly TestResult[];
}

/** Undefined if there is no mutant, no test or no time. */
export async function plantChange(context: Context, changed: ChangedUnit[]): Promise<ChangedCode | undefined> {
  const { experiment, now, touched } = context;
  const units = new Map<ChangedUnit, Mutant[]>();
  const built = changed.filter((unit) => !isForAnotherBuild(unit));
  for (const [path, own] of groupBy(built, ({ source }) => source.path)) {
    const mutants = await experiment.mutantsIn(path, new Set(own.flatMap(({ lines }) => lines)));
    for (const unit of own)
      units.set(
        unit,
        mutants.filter(({ start }) => unit.node.start <= start && start < unit.node.end),
      );
  }
  const all = [...units.values()].flat();
  const first = touched.length > 0 ? touched : now.tests;
  const planting = all.length > 0 && first.length > 0 ? await experiment.plant(all, [[now, first]]) : undefined;
  return planting && { units, planting, first };
}

/** The ids of those tests whose own checks catch one of these mutants, and which so are not hollow. */
export async function provenTests(
  { now }: Context,
  { units, planting }: ChangedCode,
  ids: ReadonlySet<string>,
): Promise<Set<string>> {
  const pairs = orderMutants([...units.values()].flat()).flatMap((mutant) =>
    planting.reaching(now, mutant).flatMap((test) => (ids.has(test.id) ? { test, mutant } : [])),
  );
  const proven = new Set<string>();
  const byTest = [...groupBy(pairs, ({ test }) => test)];
  await inTurns(
    byTest,
    ([test]) => test.file,
    async ([test, own]) => {
      for (const { mutant } of own.slice(0, FIRST_TRIES)) {
        const [variant = mutant] = await planting.refined(mutant, 1);
        const { outcome } = await planting.try(now, variant, [test], { countsAs: mutant });
        if (outcome === "asserted") return void proven.add(test.id);
      }
    },
  );
  return proven;
}
