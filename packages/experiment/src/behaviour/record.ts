// Learns the calls that the tests make on their way to the changed code.
import { basename, extname } from "node:path/posix";
import { groupBy } from "@counterfoil/core/internal";
import type { Anchor, Value } from "@counterfoil/runners/internal";
import type { TestResult } from "@counterfoil/trial";
import type { ProductCode } from "../code.js";
import type { Caller } from "./caller.js";
import type { Target } from "./targets.js";
import { asInput } from "./values.js";
import type { Watched } from "./watch.js";

/** A call that a test made. */
export interface Seed {
  target: Target;
  anchor: Anchor;
  tests: TestResult[];
  given: Value;
  /** The same, ready to be made again. */
  call: Value;
  /** Python's name for the function's module. */
  module?: string;
  /** The points that were passed before the function's next call, as the log gives them. */
  points: Set<number>;
}

export interface Recording {
  seeds: Seed[];
  /** The points that each test passed. */
  reach: Map<TestResult, Set<number>>;
}

export async function recordCalls(
  caller: Caller,
  tests: readonly TestResult[],
  ms: number,
  { targets }: Watched,
  { seeds, reach }: Recording,
): Promise<void> {
  const open = new Map<number, Seed>();
  let running: TestResult[] | undefined;
  for (const heard of await caller.ask(tests, { orders: {}, ms })) {
    if (heard.tests !== running) open.clear();
    running = heard.tests;
    const target = "call" in heard && targets[heard.call.id - 1];
    if (target) {
      const { call: anchor, given, module } = heard;
      const seed = { target, anchor, given, module, tests: running, call: asInput(given), points: new Set<number>() };
      seeds.push(seed);
      open.set(target.id, seed);
    }
    const point = "point" in heard ? heard.point : target && target.edits.length > 0 ? -target.id : undefined;
    if (point === undefined) continue;
    for (const { points } of open.values()) points.add(point);
    for (const test of running) reach.set(test, (reach.get(test) ?? new Set<number>()).add(point));
  }
}

/** The tests of each file, those first that are named after a changed file or mention a target. */
export async function likeliestFiles(code: ProductCode, tree: string, tests: readonly TestResult[], targets: Target[]) {
  const weights = new Map<string, number>();
  for (const { name, edits } of targets.toReversed())
    for (const word of name.split(".").filter((each) => each.length > 2)) weights.set(word, edits.length > 0 ? 4 : 1);
  const lines = groupBy(
    weights.size > 0 ? await code.source.linesWith(tree, [...weights.keys()]) : [],
    ({ path }) => path,
  );
  const stems = targets
    .filter(({ edits }) => edits.length > 0)
    .map(({ file }) => basename(file.path, extname(file.path)).replace(/^_+/, ""));
  const scoreOf = (file: string) => {
    const words = new Set(lines.get(file)?.flatMap(({ text }) => text.match(/[\w$]+/g) ?? []));
    const named = stems.some((stem) => basename(file).includes(stem)) ? 8 : 0;
    return [...weights].reduce((sum, [word, weight]) => sum + (words.has(word) ? weight : 0), named);
  };
  const files = Array.from(
    groupBy(tests, ({ file = "" }) => file),
    ([file, own]) => ({ tests: own, score: scoreOf(file) }),
  );
  return files.sort((a, b) => b.score - a.score);
}
