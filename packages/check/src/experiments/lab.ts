import { sha256Hex } from "@counterfoil/core";
import { applyMutant, type Mutant, withTripwire } from "@counterfoil/mutate";
import type { TestRef, TestResult } from "@counterfoil/trial";
import type { Unit } from "./units.js";

/** Which tests to run on the changed code: those after the change, or those before it. */
export type Tests = "new" | "old";
/** Test files, or undefined for the whole suite. */
export type TestFiles = readonly string[] | undefined;

export interface RunOutcome {
  tests: readonly TestResult[] | null;
  timedOut: boolean;
  /** The runner was killed, for example when it ran out of memory. */
  died: boolean;
}

/** Runs tests on the changed code, with some files' text replaced. */
export type RunTests = (order: {
  tests: Tests;
  only: readonly TestRef[] | undefined;
  texts?: Record<string, string>;
  seconds: number;
}) => Promise<RunOutcome>;

export interface Result {
  /** Something ran. A mutant that does not build, or stops a file from loading, proves nothing. */
  built: boolean;
  /** Tests that pass without the mutant and fail with it. */
  failed: TestResult[];
  passed: TestResult[];
  /** By a failure, or by making the tests hang or die. */
  caught: boolean;
}

type Code = Pick<Unit, "source" | "node">;

export class OutOfTime extends Error {}

/** A mutant may make the tests this many times slower, and take this much longer, before they count as hung. */
const PATIENCE = { factor: 3, seconds: 5 };

const refsTo = (files: TestFiles) => files?.map((file) => ({ file }));
const patienceFor = (seconds: number) => seconds * PATIENCE.factor + PATIENCE.seconds;
const now = () => performance.now() / 1000;

/** Plants mutants within a budget of time, caches what came of each, and keeps the count. */
export class Lab {
  readonly planned = new Set<Mutant>();
  /** For each mutant that built: whether the new tests caught it in any run. */
  readonly tried = new Map<Mutant, boolean>();
  readonly unbuilt = new Set<Mutant>();
  readonly #run: RunTests;
  readonly #start = now();
  readonly #end: number;
  #turnEnd: number;
  readonly #controls = new Map<string, { passing: Set<string>; broken: Set<string>; seconds: number }>();
  readonly #results = new Map<string, Result>();
  readonly #failures = new Map<string, string>();

  constructor(run: RunTests, seconds: number) {
    this.#run = run;
    this.#end = now() + seconds;
    this.#turnEnd = this.#end;
  }

  /** Gives what follows an even share of the time that is left. */
  shareAmong(experiments: number): void {
    this.#turnEnd = now() + (this.#end - now()) / experiments;
  }

  /** Throws `OutOfTime` if so many more runs, at the pace so far, would not nearly fit the budget. */
  requireTimeFor(runs: number): void {
    const pace = (now() - this.#start) / (this.#results.size + this.#controls.size);
    if (runs * pace > 2 * (this.#end - now())) throw new OutOfTime();
  }

  plan(mutants: readonly Mutant[]): void {
    for (const mutant of mutants) this.planned.add(mutant);
  }

  /** Throws `OutOfTime`. `attempt` tells a deliberate repeat from a run that is already known. */
  async plant(mutant: Mutant, unit: Unit, tests: Tests, only: TestFiles, attempt = 1): Promise<Result> {
    const key = [mutant.start, mutant.end, mutant.replacement, attempt];
    const result = await this.#try(key, unit, () => applyMutant(unit.source.text, mutant), tests, only);
    this.planned.add(mutant);
    if (!result.built) this.unbuilt.add(mutant);
    else if (tests === "new") this.tried.set(mutant, result.caught || this.tried.get(mutant) === true);
    return result;
  }

  /** Makes the body of a function or a loop throw, to learn which tests reach it. Undefined if that cannot be done. */
  async trip(unit: Code, tests: Tests, only: TestFiles): Promise<Result | undefined> {
    const { source, node } = unit;
    const text = node.kind === "function" || node.kind === "loop" ? withTripwire(source, node) : undefined;
    const result = text === undefined ? undefined : await this.#try([node.start], unit, () => text, tests, only);
    return result?.built ? result : undefined;
  }

  /** The messages with which some old tests, all in `files`, fail when the code has these texts. */
  async failuresOf(tests: readonly TestResult[], files: TestFiles, texts: Record<string, string>): Promise<string> {
    const key = sha256Hex(JSON.stringify([tests.map(({ id }) => id), texts]));
    let messages = this.#failures.get(key);
    if (messages === undefined) {
      const { seconds } = await this.#control("old", files);
      const only = tests.flatMap(({ file, names }) => (file ? { file, names } : []));
      const outcome = await this.#within(patienceFor(seconds), { tests: "old", only, texts });
      const own = outcome.tests?.filter(({ id, group }) => group || tests.some((test) => test.id === id)) ?? [];
      messages = own.map(({ message }) => message).join("\n");
      this.#failures.set(key, messages);
    }
    return messages;
  }

  async #try(what: unknown[], { source: { path } }: Code, text: () => string, tests: Tests, only: TestFiles) {
    const key = JSON.stringify([path, what, tests, only]);
    const known = this.#results.get(key);
    if (known) return known;
    const { passing, broken, seconds } = await this.#control(tests, only);
    const outcome = await this.#within(patienceFor(seconds), { tests, only: refsTo(only), texts: { [path]: text() } });
    const reported = outcome.tests ?? [];
    const own = reported.filter(({ id, group }) => passing.has(id) && !group);
    const [failed = [], passed = []] = ["failed", "passed"].map((wanted) =>
      own.filter((each) => each.outcome === wanted),
    );
    const unloadable = reported.some(({ id, group }) => group === "unloadable" && !broken.has(id));
    const crashed = reported.some(
      ({ id, group, outcome }) => group === "ran" && outcome === "failed" && !broken.has(id),
    );
    const caught = failed.length > 0 || crashed || outcome.timedOut || outcome.died;
    const result = { built: caught || (!unloadable && passed.length > 0), failed, passed, caught };
    this.#results.set(key, result);
    return result;
  }

  /** The same tests with no mutant. Some may fail just because the tests that they depend on are not selected. */
  async #control(tests: Tests, only: TestFiles) {
    const key = JSON.stringify([tests, only]);
    let control = this.#controls.get(key);
    if (!control) {
      const started = now();
      const reported = (await this.#within(Number.POSITIVE_INFINITY, { tests, only: refsTo(only) })).tests ?? [];
      const ids = (keep: (test: TestResult) => boolean) => new Set(reported.filter(keep).map(({ id }) => id));
      const passing = ids(({ outcome, group }) => outcome === "passed" && !group);
      control = { passing, broken: ids(({ outcome }) => outcome === "failed"), seconds: now() - started };
      this.#controls.set(key, control);
    }
    return control;
  }

  async #within(patience: number, order: Omit<Parameters<RunTests>[0], "seconds">): Promise<RunOutcome> {
    if (now() >= this.#turnEnd) throw new OutOfTime();
    const seconds = Math.min(patience, this.#end - now());
    const outcome = await this.#run({ ...order, seconds });
    // A run that is stopped by the budget must not be mistaken for one that hung.
    if (outcome.timedOut && seconds < patience) throw new OutOfTime();
    return outcome;
  }
}
