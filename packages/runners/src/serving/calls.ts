// What watched code calls, in each Node of a run: the runner's side of call-protocol.ts.
import { performance } from "node:perf_hooks";
import { types } from "node:util";
import { createContext, Script } from "node:vm";
import type { CallLine, CallResult, Key, Orders, Value } from "./call-protocol.js";
import { classesOf, copy, described, make, type Realm } from "./call-values.js";

// Tests replace these, so they are taken before any runs.
const [now, toJson, fromJson] = [performance.now.bind(performance), JSON.stringify, JSON.parse];

/** Under tape, one test may hold a whole file's subtests. */
const [MAX_IN_A_TEST, MAX_RECORDED] = [500, 1500];
const [CALL_MS, MAX_HANGS] = [150, 3];

type Call = (self: unknown, given: unknown[]) => unknown;

export interface Calls {
  order(json: string | undefined): void;
  mark(names: readonly string[]): void;
  enter(id: number, self: unknown, given: ArrayLike<unknown>, call: Call, realm: Realm): void;
  pass(point: number): void;
}

const describeCall = (pairs: [Key, unknown][], mayUse: boolean): Value => ({
  type: "call",
  entries: pairs.map(([key, value]) => [key, described(value, mayUse && key === "this", 200)]),
});

let timed: { script: Script; context: { work?(): void } } | undefined;

/** False if the work had to be stopped. Only a script's time limit can end a loop that never yields. */
function endsInTime(work: () => void): boolean {
  timed ??= { script: new Script("work()"), context: createContext() };
  timed.context.work = work;
  try {
    timed.script.runInContext(timed.context, { timeout: 2 * CALL_MS });
    return true;
  } catch {
    return false;
  }
}

/** Makes one call. Its result is undefined if its arguments cannot be made. */
function attempt(input: Value, live: [Key, unknown][], call: Call, realm: Realm) {
  let copied: unknown[] | undefined;
  const copies = () => {
    copied ??= copy(
      live.map(([, value]) => value),
      realm,
    );
    return copied;
  };
  let pairs: [Key, unknown][];
  try {
    pairs = (Object(input).entries as [Key, Value][]).map(([key, value]) => [key, make(value, copies, realm)]);
  } catch {
    return undefined;
  }
  const given: unknown[] = [];
  for (const [key, value] of pairs) if (typeof key === "number") given[key] = value;
  const returned = (value: unknown): CallResult => ({
    returned: described(value, true),
    after: describeCall(pairs, true),
  });
  const raised = (error: unknown): CallResult => ({
    raised: classesOf(error),
    message: String(Object(error).message ?? "").slice(0, 200),
    after: null,
  });
  try {
    const value = call(pairs.find(([key]) => key === "this")?.[1], given);
    return types.isPromise(value) ? value.then(returned, raised) : returned(value);
  } catch (error) {
    return raised(error);
  }
}

export function watchCalls(write: (line: string) => void): Calls {
  const log = (line: CallLine) => write(`@ ${toJson(line)}\n`);
  const [counts, recorded, passed] = [new Map<number, number>(), new Map<number, number>(), new Set<number>()];
  let orders: Orders | undefined;
  let [test, isBusy] = ["[]", false];

  function tryInput(number: number, once: () => ReturnType<typeof attempt>, drawsRandom: () => boolean): void {
    passed.clear();
    const results = [once(), once()];
    const [points, isRandom] = [[...passed], drawsRandom()];
    const report = ([result, again]: (CallResult | undefined)[]) =>
      log({ input: number, points, ...(!isRandom && { result, ...(toJson(result) !== toJson(again) && { again }) }) });
    if (results.some(types.isPromise)) Promise.all(results).then(report, () => {});
    else report(results as CallResult[]);
  }

  function tryInputs(inputs: [number, Value][], ms: number, live: [Key, unknown][], call: Call, realm: Realm): void {
    const [{ random }, endsAt] = [realm.Math, now() + ms];
    let [at, hangs, draws] = [0, 0, 0];
    realm.Math.random = () => {
      draws++;
      return random();
    };
    // Each time limit costs a thread, so many inputs share one. None starts in its second half.
    const some = (began: number) => {
      for (let next = inputs[at]; next && now() - began < CALL_MS; next = inputs[++at]) {
        const [[number, input], before] = [next, draws];
        tryInput(
          number,
          () => attempt(input, live, call, realm),
          () => draws > before,
        );
      }
    };
    while (at < inputs.length && now() < endsAt && hangs < MAX_HANGS) {
      const began = now();
      if (!endsInTime(() => some(began))) [at, hangs] = [at + 1, hangs + 1];
    }
    realm.Math.random = random;
  }

  function enter(id: number, self: unknown, given: ArrayLike<unknown>, call: Call, realm: Realm): void {
    if (isBusy) passed.add(-id);
    if (!orders || isBusy) return;
    const nth = counts.get(id) ?? 0;
    counts.set(id, nth + 1);
    const anchor = orders.anchors?.find((each) => each.id === id && each.nth === nth && each.test === test);
    if (orders.anchors ? !anchor : nth >= MAX_IN_A_TEST || (nth > 0 && (recorded.get(id) ?? 0) >= MAX_RECORDED)) return;
    recorded.set(id, (recorded.get(id) ?? 0) + 1);
    const live = Array.from(given, (value, at): [Key, unknown] => [at, value]);
    if (self !== undefined) live.unshift(["this", self]);
    isBusy = true;
    try {
      log({ call: { test, id, nth }, given: describeCall(live, false) });
      if (anchor) tryInputs(anchor.inputs.splice(0), anchor.ms, live, call, realm);
    } finally {
      isBusy = false;
      passed.clear();
    }
  }

  return {
    enter,
    order(json) {
      orders = json ? fromJson(json) : undefined;
      recorded.clear();
      counts.clear();
    },
    mark(names) {
      test = toJson(names);
      counts.clear();
      passed.clear();
    },
    pass(point) {
      if (!orders || passed.has(point)) return;
      passed.add(point);
      if (!isBusy && !orders.anchors) log({ point });
    },
  };
}
