import { availableParallelism } from "node:os";
import { groupBy, inParallel } from "@counterfoil/core/internal";

/** More would only multiply the time that runners take to start. */
export const CORES = Math.min(8, availableParallelism());

/** So many mutants should wait at once, so that a warm runner never idles, and one control can speak for several. */
export const LANES = 24;

const TURN = 4 * LANES;

/**
 * Works through a few files' items at a time, since a warm runner holds one test file, and loading the next is dear.
 * A file with many items waits for a second turn, so that a check that runs out of time has still looked at every file.
 */
export async function inTurns<T>(items: readonly T[], fileOf: (item: T) => unknown, work: (item: T) => Promise<void>) {
  const files = [...groupBy(items, fileOf).values()];
  const turns = [...files.map((own) => own.slice(0, TURN)), ...files.map((own) => own.slice(TURN))];
  // With a file more than there are cores, a runner that is done with its own finds one that no other has loaded.
  await inParallel(turns, CORES + 1, (own) => inParallel(own, LANES, work));
}

/** The time and the cores that one experiment may use. */
export class Budget {
  readonly signal: AbortSignal;
  readonly #ending = new AbortController();
  readonly #waiting: (() => void)[] = [];
  readonly #timer: NodeJS.Timeout;
  readonly #endsAt: number;
  #free = CORES;

  constructor(seconds: number, interrupt?: AbortSignal) {
    this.signal = AbortSignal.any([this.#ending.signal, interrupt ?? []].flat());
    this.#endsAt = performance.now() + seconds * 1000;
    this.#timer = setTimeout(() => this.end(), Math.min(seconds * 1000, 2 ** 31 - 1));
  }

  get msLeft(): number {
    return this.signal.aborted ? 0 : Math.max(0, this.#endsAt - performance.now());
  }

  /** Waits for a core, so that a test is never taken for hung because others crowd it out. */
  async onCore<T>(work: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#ending.abort();
  }
}
