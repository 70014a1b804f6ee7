// Reads the switch's log, whose form protocol.ts in @counterfoil/runners gives.
import type { Call, Shape } from "@counterfoil/mutate/internal";
import type { TestResult } from "@counterfoil/trial";

export interface Hits {
  /** The places that each test reached, itself or in its hooks, and how long it took. */
  tests: { sites: number[]; ms: number; calls?: [site: number, call: Call][] }[];
  /** Those that were reached as the code loaded. */
  loading: number[];
  shapes: [site: number, shapes: Shape[]][];
}

/** `tests` are those that were asked for, all of one file. */
export function readHits(log: string, tests: readonly TestResult[]): Hits {
  const own = tests.map(() => ({ sites: new Set<number>(), ms: 0, calls: new Map<string, [number, Call]>() }));
  const [loading, hooks] = [new Set<number>(), new Set<number>()];
  const shapes = new Map<number, Map<string, Shape>>();
  const ownersOf = ownerFinder(tests);
  // A runner that does not say when a test begins leaves every hit to all of them.
  let [targets, owners, since] = [[/^# /m.test(log) ? loading : hooks], [] as number[], 0];
  for (const line of log.split("\n")) {
    const [, clock, names] = /^# (\S+) (.*)/.exec(line) ?? [];
    const [, site, described] = /^(\d+)(?: (.*))?$/.exec(line) ?? [];
    if (line.startsWith("!")) loading.add(Number(line.slice(1)));
    else if (names) {
      for (const each of owners.flatMap((at) => own[at] ?? [])) each.ms += Math.max(0, Number(clock) - since);
      [owners, since] = [ownersOf(parsed<string[]>(names) ?? []), Number(clock)];
      targets = owners.length > 0 ? owners.flatMap((at) => own[at]?.sites ?? []) : [hooks];
    } else if (described) {
      const known = shapes.get(Number(site)) ?? new Map<string, Shape>();
      const { shapes: seen = [], call = [] } = parsed<{ shapes: Shape[]; call: Call }>(described) ?? {};
      for (const shape of seen) known.set(JSON.stringify(shape), shape);
      for (const at of call.every(Array.isArray) ? [] : owners)
        own[at]?.calls.set(`${site} ${call}`, [Number(site), call]);
      shapes.set(Number(site), known);
    } else if (site) for (const target of targets) target.add(Number(site));
  }
  return {
    tests: own.map(({ sites, ms, calls }) => ({
      sites: [...new Set([...sites, ...hooks])],
      ms,
      calls: [...calls.values()],
    })),
    loading: [...loading],
    shapes: Array.from(shapes, ([site, known]) => [site, [...known.values()]]),
  };
}

/** A process that was killed may leave half a line. */
export function parsed<T>(json: string): T | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Some runners give a test's whole path, and some only its title or that of its parent. */
export function ownerFinder(tests: readonly TestResult[]): (names: string[]) => number[] {
  const [byPath, byTitle] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const add = (index: Map<string, number[]>, key: string, at: number) =>
    index.set(key, [...(index.get(key) ?? []), at]);
  for (const [at, { names = [] }] of tests.entries()) {
    for (const [depth, name] of names.entries()) {
      add(byPath, names.slice(0, depth + 1).join("\0"), at);
      add(byTitle, name, at);
    }
  }
  const pathsTo = (names: string[]) => names.map((_, depth) => names.slice(0, depth + 1).join("\0"));
  return (names) => {
    const parents = pathsTo(names).flatMap(
      (path) => byPath.get(path)?.filter((at) => tests[at]?.names?.join("\0") === path) ?? [],
    );
    const within = byPath.get(names.join("\0")) ?? byTitle.get(names.at(-1) ?? "") ?? [];
    return [...new Set([...parents, ...within])];
  };
}
