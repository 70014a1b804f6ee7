// Runs one side's tests on one switched version of the code, each in the quickest way that it passes with no mutant.
import { groupBy } from "@counterfoil/core/internal";
import type { Observed, TestResult } from "@counterfoil/trial/internal";
import type { Budget } from "./budget.js";
import type { Texts } from "./code.js";
import { CONTROL, Crew, type Order, type Pace, type Reply } from "./crew.js";
import { type Hits, readHits } from "./hits.js";
import { failuresAmong, joined, judge, keyOf, only, type Result } from "./outcome.js";
import { launchFor, type Side, type Stage } from "./side.js";

/**
 * From the quickest: in a runner that has the code loaded; in one that loads it anew; in a new process; the same, with
 * the rest of the test's file; and by the whole test command.
 */
const WAYS = ["warm", "fresh", "cold", "with its file", "by the command"] as const;
type Way = (typeof WAYS)[number];
const after = (way: Way): Way | undefined => WAYS[WAYS.indexOf(way) + 1];

export interface Mapped extends Hits {
  /** For each test: the way in which it passed, or else why it did not. */
  states: ({ way: Way } | { failure: string })[];
  /** What a request for this file takes besides its tests. */
  overheadMs: number;
  buildErrors?: string;
}

export interface Surroundings {
  budget: Budget;
  dir: string;
  /** Puts texts into a side's tree. */
  stage(side: Side, texts: Texts, tests: readonly TestResult[]): Promise<Stage>;
}

/** A mutant that is on. Its `site` shows in the log if the tests ran it. */
interface Switched extends Pick<Order, "state" | "pace"> {
  site: number;
}

export class Rig {
  readonly side: Side;
  readonly #texts: Texts;
  readonly #surroundings: Surroundings;
  readonly #crews = new Map<unknown, Crew>();
  readonly #known = new Map<string, { way: Way | undefined; ms: number }>();
  readonly #overheads = new Map<string | undefined, number>();
  readonly #controls = new Map<string, Promise<Observed>>();
  #stage: Promise<Stage> | undefined;

  constructor(side: Side, texts: Texts, surroundings: Surroundings) {
    this.side = side;
    this.#texts = texts;
    this.#surroundings = surroundings;
  }

  /** Tells the workers of files that they will be asked for. */
  async expect(tests: readonly TestResult[]): Promise<void> {
    for (const [file = "", [test]] of groupBy(tests, (each) => each.file))
      if (test) (await this.#crewFor(test, tests))?.files.add(file);
  }

  /** Runs tests of one file with no mutant. Unless `insists`, only the quickest way is tried. Undefined if time ran out. */
  async map(tests: readonly TestResult[], insists: boolean): Promise<Mapped | undefined> {
    const mapped: Mapped = { tests: [], states: [], loading: [], shapes: [], overheadMs: 0 };
    let open = [...tests.keys()];
    for (const way of WAYS.filter((each) => each === "warm" || (insists && each !== "fresh"))) {
      const asked = open.flatMap((at) => tests[at] ?? []);
      const observed = await this.#run(way, asked, "");
      if (!observed || "unsteady" in observed) return undefined;
      const hits = readHits(observed.hits, asked);
      const passed = new Set(observed.tests.filter(({ outcome }) => outcome === "passed").map(keyOf));
      for (const [place, at] of open.entries()) {
        const test = asked[place];
        const failure =
          test &&
          !passed.has(keyOf(test)) &&
          (observed.buildErrors || (failuresAmong([test], observed)[0]?.message ?? "it is skipped"));
        mapped.tests[at] = hits.tests[place] ?? { sites: [], ms: 0 };
        mapped.states[at] = typeof failure === "string" ? { failure } : { way };
      }
      mapped.loading.push(...hits.loading);
      mapped.shapes.push(...hits.shapes);
      mapped.overheadMs = Math.max(0, observed.ms - hits.tests.reduce((sum, { ms }) => sum + ms, 0));
      open = open.filter((at) => "failure" in (mapped.states[at] ?? {}));
      if (observed.buildErrors) return { ...mapped, buildErrors: observed.buildErrors };
      if (open.length === 0) break;
    }
    return mapped;
  }

  /** Takes in a map, which may be from an earlier check. */
  learn(tests: readonly TestResult[], mapped: Mapped): void {
    for (const [at, test] of tests.entries()) {
      const state = mapped.states[at];
      this.#known.set(keyOf(test), {
        way: state && "way" in state ? state.way : undefined,
        ms: mapped.tests[at]?.ms ?? 0,
      });
    }
    this.#overheads.set(tests[0]?.file, Math.min(mapped.overheadMs, this.#overheads.get(tests[0]?.file) ?? Infinity));
  }

  msOf(test: TestResult): number {
    return this.#known.get(keyOf(test))?.ms ?? 0;
  }

  /** What tests of one file do with a mutant. */
  async attempt(tests: readonly TestResult[], trial: Switched, atLeast: Way = "warm"): Promise<Result> {
    const wayOf = (test: TestResult) => {
      const own = this.#known.get(keyOf(test))?.way;
      return own && WAYS[Math.max(WAYS.indexOf(own), WAYS.indexOf(atLeast))];
    };
    let result = only("unreached");
    for (const [way, own] of groupBy(tests, wayOf))
      result = joined(result, way ? await this.#attemptIn(way, own, trial) : only("untried"));
    return result;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#crews.values()].map((crew) => crew.close()));
  }

  async #attemptIn(way: Way, tests: readonly TestResult[], trial: Switched): Promise<Result> {
    const reply = await this.#run(way, tests, trial.state, trial.pace);
    if (!reply) return only("untried");
    if ("unsteady" in reply) {
      for (const test of reply.unsteady) this.#known.set(keyOf(test), { way: after(way), ms: this.msOf(test) });
      return this.attempt(tests, trial, way);
    }
    const result = judge(tests, reply);
    if (result.outcome !== "survived" || `\n${reply.hits}`.includes(`\n${trial.site}\n`)) return result;
    // The tests may have used a value that was worked out before the mutant was on.
    return way === "warm" || way === "fresh" ? this.attempt(tests, trial, after(way)) : only("unreached");
  }

  async #run(way: Way, tests: readonly TestResult[], state: string, pace?: Pace): Promise<Reply> {
    const [first] = tests;
    const crew = first && (way === "warm" || way === "fresh") ? await this.#crewFor(first, tests) : undefined;
    if (crew) return crew.ask({ tests, state, pace, fresh: way === "fresh" });
    const observed = await this.#runOnce(way, tests, state);
    if (this.#surroundings.budget.signal.aborted) return undefined;
    const witnesses = state === "" ? [] : failuresAmong(tests, observed);
    if (witnesses.length === 0) return observed;
    // Each such run has a new sandbox, so one control speaks for all.
    const key = `${way} ${witnesses.map(keyOf)}`;
    const control = this.#controls.get(key) ?? this.#runOnce(way, witnesses, CONTROL);
    this.#controls.set(key, control);
    const unsteady = failuresAmong(witnesses, await control);
    return this.#surroundings.budget.signal.aborted ? undefined : unsteady.length > 0 ? { unsteady } : observed;
  }

  async #runOnce(way: Way, tests: readonly TestResult[], state: string): Promise<Observed> {
    const { budget, dir } = this.#surroundings;
    const { tree, files, replay } = await this.#staged(tests);
    const launch = way === "by the command" || !tests[0] ? undefined : launchFor(replay, tests[0], dir);
    const selected = way === "with its file" || way === "by the command" ? [{ file: tests[0]?.file }] : tests;
    const isControl = state === "" || state === CONTROL;
    const usual = isControl ? Infinity : (await this.#baseline(way, tests)).ms;
    const options = { only: selected, timeout: (2000 + 3 * usual) / 1000 };
    const mutated = { files, state, ...(launch && { replay, launch }) };
    return budget.onCore(() => this.side.suite.runMutated(tree, mutated, options, budget.signal));
  }

  /** A control that tells how long a new process takes. */
  #baseline(way: Way, tests: readonly TestResult[]): Promise<Observed> {
    const key = `${way} ${tests.map(keyOf)}`;
    const control = this.#controls.get(key) ?? this.#runOnce(way, tests, CONTROL);
    this.#controls.set(key, control);
    return control;
  }

  #staged(tests: readonly TestResult[]): Promise<Stage> {
    this.#stage ??= this.#surroundings.stage(this.side, this.#texts, tests);
    return this.#stage;
  }

  async #crewFor(test: TestResult, tests: readonly TestResult[]): Promise<Crew | undefined> {
    const { budget, dir } = this.#surroundings;
    const { tree, files, replay } = await this.#staged(tests);
    const launch = launchFor(replay, test, dir);
    if (!launch) return undefined;
    const crew: Crew =
      this.#crews.get(launch) ??
      new Crew({
        budget,
        // A runner that loads its files as it starts gets them all.
        open: () => this.side.suite.openWorker(tree, { files, replay, launch }, budget.signal),
        usualMs: (own) => own.reduce((sum, each) => sum + this.msOf(each), this.#overheads.get(own[0]?.file) ?? 0),
      });
    this.#crews.set(launch, crew);
    return crew;
  }
}
