// What switched code calls. It uses nothing of Node's, so that a browser can run it too.
import { shapesOf, simply } from "./shapes.js";

// Tests replace these, so they are taken before any runs.
const [later, toJson] = [setTimeout, JSON.stringify];
// biome-ignore lint/security/noGlobalEval: a change of value is a function's text, which the engine has written
const evaluate = globalThis.eval;

const CALLS_BETWEEN_CLOCKS = 255;
/** A place that returns values of many shapes would otherwise be described for ever. */
const MAX_DESCRIBED = { shapes: 4, calls: 24 };

type Change = (value: unknown, given: unknown[]) => unknown;

export interface Switch {
  at(first: number, count: number): number;
  pass(id: number, value: unknown, given: unknown[]): unknown;
  /** Takes the text of a `state` file. Past `ms`, switched code throws, which ends any loop in it. */
  set(state: string, ms?: number): void;
  /** Says that this test begins or, with no names, that hooks run. */
  mark(names: readonly string[]): void;
  isStuck(): boolean;
}

export function createSwitch(log: (line: string) => void, now: () => number): Switch {
  const [seen, described] = [new Set<number>(), new Map<number, number>()];
  let on: number[] = [];
  let changes: Record<number, string | Change> = {};
  let [deadline, calls, isStuck, isMarked] = [Number.POSITIVE_INFINITY, 0, false, false];

  function reach(first: number): void {
    if (seen.has(first)) return;
    // A server that a test has started cannot tell when the next test begins, so it soon forgets.
    if (!isMarked && seen.size === 0) later(() => isMarked || seen.clear(), 2).unref?.();
    seen.add(first);
    log(`${first}\n`);
  }

  function at(first: number, count: number): number {
    if (on.length === 0) reach(first);
    if ((++calls & CALLS_BETWEEN_CLOCKS) === 0 && now() > deadline) isStuck = true;
    if (isStuck) throw new Error("timed out: the code does not end");
    for (const id of on) {
      if (id < first || id >= first + count) continue;
      reach(first);
      return id - first + 1;
    }
    return 0;
  }

  function pass(id: number, value: unknown, given: unknown[]): unknown {
    const times = on.length === 0 ? (described.get(id) ?? 0) : MAX_DESCRIBED.calls;
    if (times < MAX_DESCRIBED.calls) {
      described.set(id, times + 1);
      try {
        const shapes = times < MAX_DESCRIBED.shapes ? shapesOf(value) : [];
        log(`${id} ${toJson({ shapes, call: [...given, value].map(simply) })}\n`);
      } catch {
        // A proxy may refuse to be looked at.
      }
    }
    const change = at(id, 1) > 0 && changes[id];
    if (typeof change === "string") changes[id] = evaluate(`(value, given) => (${change})(value)`);
    return change ? (changes[id] as Change)(value, given) : value;
  }

  function set(state: string, ms = Number.POSITIVE_INFINITY): void {
    const [ids = "", json] = state.split("\n");
    on = ids.split(" ").filter(Boolean).map(Number);
    changes = json ? JSON.parse(json) : {};
    [deadline, isStuck] = [now() + ms, false];
    seen.clear();
  }

  function mark(names: readonly string[]): void {
    isMarked = true;
    if (on.length > 0) return;
    seen.clear();
    described.clear();
    log(`# ${now()} ${toJson(names)}\n`);
  }

  return { at, pass, set, mark, isStuck: () => isStuck };
}
