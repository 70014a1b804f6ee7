// The warm workers of one runner, and the queue of requests for them.
//
// A mutant can leave a worker in a state where tests fail by themselves. So a failure is not believed until the same
// worker has seen the same tests pass afterwards: with a later mutant, or else in a control with none.
import type { Observed, TestResult, Worker } from "@counterfoil/trial/internal";
import { type Budget, CORES } from "./budget.js";
import { failuresAmong, keyOf } from "./outcome.js";

/** No mutant has this id, and with an id on, nothing is logged. */
export const CONTROL = "0";
const MAX_UNVOUCHED = 8;

/**
 * How soon tests count as hung. `hasty` is for a caller to whom any failure will do, and `patient` for one who must know
 * whether they would have ended.
 */
export type Pace = "hasty" | "patient";
const PATIENT_MS = 5000;

export interface Order {
  /** All in one file. */
  tests: readonly TestResult[];
  /** Empty for a map, whose failures are taken as they come. */
  state: string;
  fresh: boolean;
  pace?: Pace;
}

/** `unsteady` are tests that fail in such a worker with no mutant. Undefined means that the time is up. */
export type Reply = Observed | { unsteady: TestResult[] } | undefined;

interface Job extends Order {
  reply(reply: Reply): void;
  /** How often its failure could not be vouched for. */
  doubts: number;
}

interface Failure {
  job: Job;
  observed: Observed;
  witnesses: TestResult[];
}

export interface CrewOptions {
  budget: Budget;
  open(): Promise<Worker>;
  /** How long these tests take with no mutant. */
  usualMs(tests: readonly TestResult[]): number;
}

export class Crew {
  /** The test files that a worker may as well load together. */
  readonly files = new Set<string>();
  readonly #options: CrewOptions;
  readonly #queue: Job[] = [];
  readonly #loops: Promise<void>[] = [];
  readonly #sleepers: (() => void)[] = [];
  readonly #workers = new Set<Worker>();
  /** The test file that each worker ran last. */
  readonly #loaded = new Map<unknown, string | undefined>();
  /** How long the first worker took to start, and how long work has waited for a worker since the last one did. */
  #startMs = 0;
  #waitedMs = 0;
  /** Grows on a machine that is busy with other things. */
  #slack = 1;
  /** How long each set of tests has lately taken to pass. The map took longer, since nothing was warm yet. */
  readonly #lately = new Map<string, number>();
  #isClosed = false;

  constructor(options: CrewOptions) {
    this.#options = options;
  }

  ask(order: Order): Promise<Reply> {
    return new Promise((reply, fail) => {
      this.#queue.push({ ...order, reply, doubts: 0 });
      this.#onFailure = fail;
      if (this.#loops.length === 0) this.#hire();
      this.#sleepers.pop()?.();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const wake of this.#sleepers.splice(0)) wake();
    await Promise.all([...this.#workers].map((worker) => worker.close()));
    await Promise.all(this.#loops);
  }

  #onFailure: (error: unknown) => void = () => {};

  #hire(): void {
    this.#waitedMs = 0;
    const held = new Set<Job>();
    const loop = this.#work(held).catch((error: unknown) => {
      this.#onFailure(error);
      this.#isClosed = true;
      for (const job of [...held, ...this.#queue.splice(0)]) job.reply(undefined);
    });
    this.#loops.push(loop);
  }

  get #isOver(): boolean {
    return this.#isClosed || this.#options.budget.signal.aborted;
  }

  /** One worker at a time, replaced when it dies or fails a control. `held` are the jobs that it has taken. */
  async #work(held: Set<Job>): Promise<void> {
    let worker: Worker | undefined;
    let failures: Failure[] = [];
    let last: Order | undefined;
    const settle = (job: Job, reply: Reply) => held.delete(job) && job.reply(this.#isOver ? undefined : reply);
    const requeue = ({ job }: Failure) => held.delete(job) && this.#queue.unshift({ ...job, doubts: job.doubts + 1 });
    const retire = async () => {
      await worker?.close();
      if (worker) this.#workers.delete(worker);
      worker = undefined;
    };
    const run = (order: Order, patience = 1) =>
      this.#options.budget.onCore(async () => {
        const began = performance.now();
        if (worker && !worker.isAlive()) await retire();
        if (this.#isOver) return STOPPED;
        worker ??= await this.#options.open();
        this.#workers.add(worker);
        if (this.#isOver) return STOPPED;
        const request = {
          state: order.state,
          fresh: order.fresh,
          ms: patience * this.#limitOf(order),
          files: [...this.files],
        };
        const observed = await worker.ask(order.tests, request);
        if (this.#startMs === 0) this.#startMs = performance.now() - began - observed.ms;
        else if (this.#queue.length > 0) this.#waitedMs += performance.now() - began;
        const key = `${order.tests.map(keyOf)}`;
        if (!order.fresh && order.state !== "" && failuresAmong(order.tests, observed).length === 0)
          this.#lately.set(key, Math.max(observed.ms, 0.8 * (this.#lately.get(key) ?? 0)));
        return observed;
      });

    const vouch = async (doubted: Failure[]) => {
      const tests = [
        ...new Map(doubted.flatMap(({ witnesses }) => witnesses.map((test) => [keyOf(test), test]))).values(),
      ];
      const control = { tests, state: CONTROL, fresh: doubted[0]?.job.fresh === true };
      const [wasAlive, limit] = [worker?.isAlive(), this.#limitOf({ ...control, pace: doubted[0]?.job.pace })];
      const observed = await run(control, 4);
      if (failuresAmong(tests, observed).length === 0) {
        const wasSlow = observed.ms > limit / 2;
        if (wasSlow) this.#slack *= 1.5;
        // A new worker cannot speak for what the old one did, but for the request that ended it.
        const isSure = (each: Failure) =>
          (wasAlive || each === doubted.at(-1)) && !(wasSlow && each.observed.answer === "hung");
        for (const each of doubted)
          if (isSure(each) || each.job.doubts > 1) settle(each.job, each.observed);
          else requeue(each);
        return;
      }
      const tryTwice = async () => [
        ...failuresAmong(tests, await run(control, 4)),
        ...failuresAmong(tests, await run(control, 4)),
      ];
      // Most runners load the file anew after a fresh request, which is quicker than a new worker.
      if (!control.fresh) await run({ ...control, fresh: true }, 4);
      const isMended = !control.fresh && (await tryTwice()).length === 0;
      if (!isMended) await retire();
      const unsteady = isMended ? [] : await tryTwice();
      const isUnsteady = (test: TestResult) => unsteady.some((each) => keyOf(each) === keyOf(test));
      for (const each of doubted) {
        if (each.witnesses.some(isUnsteady)) settle(each.job, { unsteady });
        // It has now spoilt a worker by itself, after a failure.
        else if (each.job.doubts > 0) settle(each.job, each.observed);
        else requeue(each);
      }
    };

    for (;;) {
      const isNear = (job: Order) => job.tests[0]?.file === last?.tests[0]?.file && job.fresh === last?.fresh;
      const isUnclaimed = (job: Order) => !job.fresh && ![...this.#loaded.values()].includes(job.tests[0]?.file);
      const next =
        this.#queue.find(isNear) ??
        this.#queue.find(isUnclaimed) ??
        this.#queue.find((job) => !job.fresh) ??
        this.#queue[0];
      const mustVouch =
        !next || !isNear(next) || next.doubts > 0 || failures.some(({ job }) => job.doubts > 0) || !worker?.isAlive();
      if (failures.length >= MAX_UNVOUCHED || (failures.length > 0 && mustVouch)) await vouch(failures.splice(0));
      else if (next) {
        this.#queue.splice(this.#queue.indexOf(next), 1);
        held.add(next);
        // Another worker pays off once work has waited as long as it takes to start one.
        if (this.#queue.length > 0 && this.#startMs > 0 && this.#waitedMs > this.#startMs && this.#loops.length < CORES)
          this.#hire();
        last = next;
        this.#loaded.set(held, next.tests[0]?.file);
        const observed = await run(next);
        const witnesses = next.state === "" || observed.buildErrors ? [] : failuresAmong(next.tests, observed);
        const passed = new Set(observed.tests.filter(({ outcome }) => outcome === "passed").map(keyOf));
        const isCleared = (each: Failure) =>
          each.observed.answer === "done" && each.witnesses.every((test) => passed.has(keyOf(test)));
        for (const each of failures.filter(isCleared)) settle(each.job, each.observed);
        failures = failures.filter((each) => !isCleared(each));
        if (witnesses.length > 0 && !this.#isOver) failures.push({ job: next, observed, witnesses });
        else settle(next, observed);
      } else if (this.#isClosed) return retire();
      else await new Promise<void>((wake) => this.#sleepers.push(wake));
    }
  }

  #limitOf({ tests, state, fresh, pace }: Order): number {
    if (state === "") return Math.min(this.#options.budget.msLeft, 2 ** 28);
    const lately = pace === "hasty" && !fresh ? this.#lately.get(`${tests.map(keyOf)}`) : undefined;
    if (lately !== undefined) return this.#slack * (30 + 4 * lately);
    return (
      this.#slack *
      ((pace === "patient" ? PATIENT_MS : 100) +
        3 * this.#options.usualMs(tests) +
        (fresh ? 500 + 2 * this.#startMs : 0))
    );
  }
}

const STOPPED: Observed = { tests: [], answer: "died", hits: "", ms: 0, loadingMs: 0 };
