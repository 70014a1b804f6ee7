// Names only suggest what a test runs. A tripwire shows it, and one run can rule out many functions.
import { groupBy } from "@counterfoil/core";
import { tripwireFor, type Unit } from "@counterfoil/mutate";
import { languageOf } from "@counterfoil/syntax";
import type { TestRun } from "@counterfoil/trial";
import { type Edit, type Lab, runsOf } from "./runs.js";
import type { Search } from "./search.js";

/** The likeliest units are asked about in small groups, so that they are found before what merely starts first. */
const GROWTH = 4;

/** Those of the units that a search's tests run, as each is found. Returns false if it ran out of runs. */
export async function* unitsRunBy(
  lab: Lab,
  search: Search,
  units: readonly Unit[],
  firstGroup = GROWTH,
): AsyncGenerator<Unit, boolean> {
  let runs = 0;
  const wires = units.map((unit, at) => ({ unit, edit: tripwireFor(unit.source, unit.node, `reached-${at}-`) }));
  const trip = async (some: typeof wires) => {
    runs++;
    const result = await runsOf(
      lab,
      some.flatMap(({ edit, unit }): Edit[] => (edit ? [{ ...edit, unit }] : [])),
      [search],
    )(0);
    return search.allPassIn(result) ? undefined : result.run;
  };
  const first = async (some: typeof wires, tripped: TestRun) => {
    const named = wires[Number(/reached-(\d+)-/.exec(saidIn(tripped))?.[1])];
    if (named && some.includes(named)) return named;
    // The product caught the error, or the runner died of it.
    let left = some;
    while (left.length > 1) {
      const half = left.slice(0, left.length / 2);
      left = (await trip(half)) ? half : left.slice(half.length);
    }
    return left[0];
  };

  // Constants of Go and Rust take no tripwire. They count as run once the tests are known to run that language.
  let unwired: Unit[] = [];
  const languages = new Set(search.tests.map(({ file }) => languageOf(file ?? "")));
  function* released(): Generator<Unit> {
    const isRun = ({ source }: Unit) => languages.has(source.language) || languages.has(undefined);
    const ready = unwired.filter(isRun);
    unwired = unwired.filter((unit) => !isRun(unit));
    yield* ready;
  }

  for (let from = 0, size = firstGroup; from < wires.length; from += size, size *= GROWTH) {
    const group = groupBy(wires.slice(from, from + size), ({ edit }) => edit !== undefined);
    unwired.push(...(group.get(false) ?? []).map(({ unit }) => unit));
    yield* released();
    for (let open = group.get(true) ?? []; open.length > 0; ) {
      if (runs >= lab.bench.mostMutants) return false;
      const tripped = await trip(open);
      const hit = tripped && (await first(open, tripped));
      if (!hit) break;
      yield hit.unit;
      languages.add(hit.unit.source.language);
      yield* released();
      open = open.filter((wire) => wire !== hit);
    }
  }
  return true;
}

const saidIn = ({ tests, stderr }: TestRun) => [...(tests ?? []).map(({ message }) => message), stderr.text].join("\n");
