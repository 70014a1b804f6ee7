import { type Limitation, sha256Hex } from "@counterfoil/core/internal";
import { sandboxKind } from "@counterfoil/exec/internal";
import { isSelectable, type TestRef, type TestResult } from "@counterfoil/runners/internal";
import { stampEnvironment, stampIgnored, stampTools } from "./dependencies.js";
import { runLimitations } from "./limitations.js";
import { type ObservedOnce, runOnce } from "./mutants/once.js";
import type { Mutated } from "./mutants/surroundings.js";
import { openWorker, type Worker } from "./mutants/worker.js";
import { confirmOutcomes, findCrashers, findVolatile, type Steadiness } from "./reruns.js";
import { readCache, writeCache } from "./result-cache.js";
import { runTests } from "./run-tests.js";
import type { Site } from "./stage.js";
import type { TestOptions, TestRun } from "./test-run.js";
import type { Origin } from "./workspace/disk.js";

/** Raise this when the same run would give other results, so that older cached results are not used. */
const RESULTS_VERSION = 3;

export type SuiteOptions = Omit<TestOptions, "only" | "packages">;

export interface SuiteRunOptions {
  /** Runs these tests and few others. A runner that cannot select runs them all. */
  only?: readonly TestRef[];
  /** Runs the tests of these packages of a workspace, by their folders. */
  packages?: readonly string[];
  /** Runs even if this suite has already run the same tests on that tree. */
  fresh?: boolean;
  /** Seconds, in place of the suite's own. */
  timeout?: number;
}

/** The runs of one test command on the trees of one project. */
export class Suite {
  readonly #site: Site;
  readonly #replays = new Map<string, TestRun>();
  readonly #origin: Origin;
  readonly #options: SuiteOptions;
  readonly #known = new Map<string, Promise<TestRun>>();
  readonly #seen: Partial<Pick<TestRun, "borrowed" | "escaped" | "sandbox">> = {};
  /** How many times the command has been run, and how many results those runs gave. */
  readonly cost = { runs: 0, tests: 0 };

  constructor(site: Site, origin: Origin, options: SuiteOptions) {
    this.#site = site;
    this.#origin = origin;
    this.#options = options;
  }

  get hasSetup(): boolean {
    return Boolean(this.#options.setup);
  }

  /** Calls that overlap get separate workspaces. */
  run(
    tree: string,
    { only, packages, fresh, timeout = this.#options.timeout }: SuiteRunOptions = {},
  ): Promise<TestRun> {
    const key = JSON.stringify([tree, timeout, packages, only?.map(({ file, names }) => [file, names])]);
    const run =
      (fresh ? undefined : this.#known.get(key)) ?? this.#launch(tree, { ...this.#options, only, packages, timeout });
    if (!this.#known.has(key)) this.#known.set(key, run);
    return run;
  }

  /** Runs these tests again: alone if their runner can select, and otherwise with all the others. */
  rerun(tree: string, tests: readonly TestResult[]): Promise<TestRun> {
    const only = tests.map(({ file, names, group }) => ({ file, names: group ? [] : names }));
    const canSelect = tests.every((test) => isSelectable(test) && test.folder === undefined);
    return this.run(tree, { fresh: true, ...(canSelect && { only }) });
  }

  /** Whether each of these results comes again on that tree. `run` is the one that gave them. */
  confirm(tree: string, run: TestRun, tests: readonly TestResult[], times = 1): Promise<Steadiness> {
    return confirmOutcomes(this, tree, run, tests, times);
  }

  /** Takes tests that a crash kept from being reported, and returns those that fail or crash when run alone. */
  crashers(tree: string, tests: readonly TestResult[]): Promise<TestResult[]> {
    return findCrashers(this, tree, tests);
  }

  /** Of these tests, those whose id differs from run to run, each with the part of its id that does not. */
  volatile(tree: string, run: TestRun, tests: readonly TestResult[]): Promise<Map<string, string>> {
    return findVolatile(this, tree, run, tests);
  }

  /** A whole run of that tree from the user's cache, made with this command and the same installed packages. */
  readCache(tree: string, paths: readonly string[]): TestRun | undefined {
    return readCache(this.#keyOf(tree, paths));
  }

  /** Caches a run, if its results are complete. `paths` lists the tree's files. */
  writeCache(tree: string, paths: readonly string[], run: TestRun): void {
    const isWhole = run.tests && !run.problem && !run.selected && !run.stoppedEarly && !run.cachedAt;
    if (isWhole) writeCache(this.#keyOf(tree, paths), run);
  }

  /** A run of that tree that has a `replay`. If the suite has kept none, these tests are run to get one. */
  async replayable(tree: string, only: readonly TestRef[]): Promise<TestRun> {
    return (
      this.#replays.get(tree) ?? this.#launch(tree, { ...this.#options, only, keepsReplay: true, logsLoads: true })
    );
  }

  /** Starts a runner that stays warm, on switched code. `stop` ends it. */
  openWorker(tree: string, mutated: Mutated, stop: AbortSignal): Promise<Worker> {
    this.cost.runs++;
    return openWorker(this.#site, tree, this.#options, mutated, stop);
  }

  /** Runs tests with mutants once, in a new process. */
  runMutated(
    tree: string,
    mutated: Mutated,
    { only, timeout }: SuiteRunOptions,
    stop: AbortSignal,
  ): Promise<ObservedOnce> {
    this.cost.runs++;
    return runOnce(this.#site, tree, { ...this.#options, only, timeout }, mutated, stop);
  }

  /** Whether this machine, or else the user, lets mutants run. */
  async mayMutate(): Promise<boolean> {
    return this.#options.confine?.unconfined === true || (await sandboxKind()) !== "none";
  }

  /** The function that it returns tells whether the user has since edited a file that a run could see. */
  async watchProject(): Promise<() => Promise<boolean>> {
    const { grounds } = this.#site.pool;
    const ground = await grounds.current();
    const pinned = new Set(ground.pinned);
    return () => grounds.hasShifted(ground, pinned);
  }

  /** A digest of all that decides a run's results besides its tree. `paths` lists the tree's files. */
  surroundings(paths: readonly string[]): string {
    return this.#keyOf(`${this.#options.confine?.allowServices}`, paths);
  }

  limitations(): Limitation[] {
    return runLimitations([this.#seen], this.#options.confine);
  }

  async #launch(tree: string, options: TestOptions): Promise<TestRun> {
    const keepsReplay = options.keepsReplay && !this.#replays.has(tree);
    const run = await runTests(this.#site, tree, { ...options, keepsReplay });
    if (run.replay) this.#replays.set(tree, run);
    this.#seen.borrowed ||= run.borrowed;
    this.#seen.escaped ||= run.escaped;
    this.#seen.sandbox = run.sandbox;
    this.cost.runs++;
    this.cost.tests += run.tests?.length ?? 0;
    return run;
  }

  #keyOf(tree: string, paths: readonly string[]): string {
    const { command, setup, junit = [], confine, env = process.env } = this.#options;
    const installed = stampIgnored(this.#origin, paths);
    const surroundings = [
      this.#origin,
      installed,
      stampTools(env, command[0] ?? ""),
      stampEnvironment(env),
      confine?.network,
    ];
    return sha256Hex(JSON.stringify([RESULTS_VERSION, tree, command, setup, junit, surroundings]));
  }
}
