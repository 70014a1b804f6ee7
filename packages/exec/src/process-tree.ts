import { constants } from "node:os";
import { hasVariable, type ProcessEntry, processesSince } from "./process-table.js";

const POLL_MS = 15;
const KILL_WAIT_MS = 2000;

type Member = Pick<ProcessEntry, "pid" | "group" | "pages" | "ignoredSignals">;

/**
 * A child and all that it started. On Linux a member is known by its session, by its parent, or by a variable
 * in its environment, which finds daemons too. Elsewhere only the child's process group can be reached.
 */
export class ProcessTree {
  readonly #leader: number;
  readonly #marker: string;
  readonly #ownsGroup: boolean;
  readonly #began = Date.now();
  /** Start times by id. They keep a member known after its parent has gone. */
  readonly #known = new Map<number, number>();
  #leaderRuns = true;

  constructor(leader: number, marker: string, ownsGroup: boolean) {
    this.#leader = leader;
    this.#marker = marker;
    this.#ownsGroup = ownsGroup;
  }

  leaderExited(): void {
    this.#leaderRuns = false;
  }

  members(): Member[] {
    if (process.platform !== "linux") {
      const alive = this.#ownsGroup ? send(-this.#leader, 0) : this.#leaderRuns;
      return alive ? [{ pid: this.#leader, group: this.#leader, pages: 0, ignoredSignals: 0 }] : [];
    }
    const table = processesSince(this.#leader, Date.now() - this.#began);
    const members = new Set(table.filter((entry) => this.#belongs(entry)));
    for (const { pid, startTicks } of members) {
      this.#known.set(pid, startTicks);
      for (const entry of table) if (entry.parent === pid) members.add(entry);
    }
    return [...members];
  }

  /** How many members there are besides a leader that still runs, as a tracer does. */
  descendants(): number {
    return this.members().length - (this.#leaderRuns ? 1 : 0);
  }

  /** Each member gets the signal once. One that ignores it, as a shell's background job does INT, gets TERM. */
  signal(name: NodeJS.Signals): void {
    const members = this.members();
    if (this.#ownsGroup) send(-this.#leader, name);
    for (const { pid, group, ignoredSignals } of members) {
      const ignores = (ignoredSignals >> (constants.signals[name] - 1)) & 1;
      if (ignores && pid !== this.#leader) send(pid, "SIGTERM");
      else if (!this.#ownsGroup || group !== this.#leader) send(pid, name);
    }
  }

  /** Resolves to whether every member ended in time. */
  async endsWithin(milliseconds: number, eachRound?: () => void): Promise<boolean> {
    for (let [deadline, pause] = [Date.now() + milliseconds, 2]; this.members().length > 0; pause *= 2) {
      if (Date.now() >= deadline) return false;
      eachRound?.();
      await new Promise((resolve) => setTimeout(resolve, Math.min(pause, POLL_MS)));
    }
    return true;
  }

  /** Repeats, because a member may fork between our look and our signal. */
  kill(): Promise<boolean> {
    return this.endsWithin(KILL_WAIT_MS, () => this.signal("SIGKILL"));
  }

  #belongs({ pid, session, startTicks }: ProcessEntry): boolean {
    if (pid === this.#leader) return this.#leaderRuns;
    if (this.#ownsGroup && session === this.#leader) return true;
    return this.#known.get(pid) === startTicks || hasVariable(pid, this.#marker);
  }
}

function send(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    // It has just ended, or has changed its user.
    return false;
  }
}
