// Has one version of the code record its calls or make others, inside the tests' own runner.
import type { CallLine, Orders } from "@counterfoil/runners/internal";
import type { TestResult, Worker } from "@counterfoil/trial/internal";
import type { Texts } from "../code.js";
import { ownerFinder, parsed } from "../hits.js";
import type { Surroundings } from "../rig.js";
import { launchFor, type Side, type Stage } from "../side.js";

/** A line of the log, with the tests that were running. */
export type Heard = CallLine & { tests: TestResult[] };

export interface Asking {
  orders: Orders;
  /** How long the tests may take. */
  ms: number;
  /** Set for a new process. Python orders its sets by it, and the warm runners of both versions use 0. */
  seed?: number;
}

export class Caller {
  readonly #side: Side;
  readonly #surroundings: Surroundings;
  readonly #stage: (tests: readonly TestResult[]) => Promise<Stage>;
  readonly #workers = new Map<unknown, Worker>();
  #staged: Promise<Stage> | undefined;

  /** `files` go into the tree as they are. */
  constructor(surroundings: Surroundings, side: Side, texts: Texts, files: Record<string, Buffer> = {}) {
    this.#side = side;
    this.#surroundings = surroundings;
    this.#stage = async (tests) => {
      const stage = await surroundings.stage(side, texts, tests);
      return { ...stage, files: { ...files, ...stage.files } };
    };
  }

  /** Runs tests of one file. One request is answered at a time. */
  async ask(tests: readonly TestResult[], { orders, ms, seed }: Asking): Promise<Heard[]> {
    const { budget, dir } = this.#surroundings;
    const { suite } = this.#side;
    this.#staged ??= this.#stage(tests);
    const { tree, files, replay } = await this.#staged;
    const own = tests[0] && launchFor(replay, tests[0], dir);
    if (!own || budget.signal.aborted) return [];
    const mutated = { files, replay, launch: { ...own, env: { ...own.env, PYTHONHASHSEED: `${seed ?? 0}` } } };
    const state = `\n\n${JSON.stringify(orders)}`;
    const { hits } = await budget.onCore(async () => {
      const isNew = seed !== undefined || !this.#workers.get(own)?.isAlive();
      const known = this.#workers.get(own);
      if (isNew) await known?.close();
      const worker = known && !isNew ? known : await suite.openWorker(tree, mutated, budget.signal);
      this.#workers.set(own, worker);
      return worker.ask(tests, { state, fresh: false, ms, files: [tests[0]?.file ?? ""] });
    });
    return heardIn(hits, tests);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#workers.values()].map((worker) => worker.close()));
  }
}

function heardIn(log: string, tests: readonly TestResult[]): Heard[] {
  const ownersOf = ownerFinder(tests);
  // A runner that does not say when a test begins leaves every call to all of them. Any test brings its hooks along.
  let running = /^# /m.test(log) ? tests.slice(0, 1) : [...tests];
  return log.split("\n").flatMap((line) => {
    const names = line.startsWith("# ") && parsed<string[]>(line.replace(/^# \S+ /, ""));
    const owners = names ? ownersOf(names).flatMap((at) => tests[at] ?? []) : [];
    if (names) running = owners.length > 0 ? owners : tests.slice(0, 1);
    const heard = line.startsWith("@ ") && parsed<CallLine>(line.slice(2));
    return heard ? { ...heard, tests: running } : [];
  });
}
