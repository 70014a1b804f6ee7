import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { type Finding, type Limitation, realLocation, relativeInside } from "@counterfoil/core/internal";
import type { Confinement, TraceEvent } from "@counterfoil/exec/internal";
import type { RunReceipt } from "@counterfoil/receipts";

/** Of each list, and among writes of each outcome, so that a flood of harmless ones cannot crowd out a breach. */
const MAX_LISTED = 1000;
const MAX_REMEMBERED = 100_000;
/** File times come from a clock that lags by up to a tick. */
const TICK_MS = 10;
const NOT_STORAGE = /^\/(proc\/(self|thread-self|\d+)\/|dev\/(null|zero|full|u?random|tty|ptmx|pts\/|fd\/|std))/;
const REFUSALS = ["EROFS", "EACCES", "EPERM", "EBUSY"];

type Outside = NonNullable<RunReceipt["outside"]>;
type Write = Outside["writes"][number];

export interface OutsideRules {
  root: string;
  allowWrite: readonly string[];
  /** The command's `TMPDIR`. */
  temp: string | undefined;
  confinement: Confinement | undefined;
}

/** A path with the home folder as `~`. */
export function fromHome(path: string): string {
  const home = realLocation(homedir());
  const inner = home === "/" ? undefined : relativeInside(home, path);
  return inner === undefined ? path : `~/${inner}`.replace(/\/$/, "");
}

/** Gathers what a traced command does beyond the watched folder. */
export class OutsideLog {
  readonly #rules: OutsideRules;
  readonly #temporary: string[];
  readonly #beganMs = Date.now();
  readonly #writes = new Map<Write["outcome"], Map<string, Write["action"]>>();
  readonly #connections = new Set<string>();
  readonly #programs = new Set<string>();

  constructor(rules: OutsideRules) {
    this.#rules = rules;
    this.#temporary = [rules.temp || "/tmp", "/dev/shm"].map(realLocation);
  }

  add = (event: TraceEvent): void => {
    if (event.kind === "program") remember(this.#programs, event.path);
    // The C library knocks at sockets that are not there all the time.
    if (event.kind === "connection" && event.error !== "ENOENT") remember(this.#connections, event.address);
    if (event.kind !== "write") return;
    const outcome = this.#outcomeOf(event.path, event.error);
    if (!outcome) return;
    const paths = this.#writes.get(outcome) ?? new Map();
    if (paths.size < MAX_REMEMBERED && !paths.has(event.path)) paths.set(event.path, event.action);
    this.#writes.set(outcome, paths);
  };

  #outcomeOf(path: string, error: string | undefined): Write["outcome"] | undefined {
    const { root, allowWrite, confinement } = this.#rules;
    const isUnder = (folders: readonly string[]) => folders.some((each) => relativeInside(each, path) !== undefined);
    if (NOT_STORAGE.test(path)) return undefined;
    if (error) {
      if (!confinement || !REFUSALS.includes(error)) return undefined;
      const isGuarded = isUnder([...confinement.readOnly, ...confinement.hidden]) || !isUnder(confinement.writable);
      return isGuarded ? "blocked" : undefined;
    }
    if (isUnder([root])) return undefined;
    if (isUnder(allowWrite)) return "allowed";
    // Whatever else a confined command can write vanishes with it.
    if (confinement || isUnder(this.#temporary)) return "temporary";
    return /\/__pycache__(\/[^/]+\.pyc[.\d]*)?$/.test(path) ? "pycache" : "breach";
  }

  /** To open a file for writing is not yet to change it. */
  #isUntouched(path: string): boolean {
    if (/^\/(proc|sys)\//.test(path)) return false;
    try {
      const stats = lstatSync(path);
      return stats.isFile() && stats.ctimeMs % 1000 !== 0 && stats.ctimeMs < this.#beganMs - TICK_MS;
    } catch {
      return false;
    }
  }

  conclude(redact: (text: string) => string): { outside: Outside; findings: Finding[]; limitations: Limitation[] } {
    let omitted = 0;
    const bounded = <T>(items: T[]) => {
      omitted += Math.max(0, items.length - MAX_LISTED);
      return items.slice(0, MAX_LISTED);
    };
    const shown = (path: string) => redact(fromHome(path));
    const writes = (["breach", "blocked", "allowed", "pycache", "temporary"] as const).flatMap((outcome) => {
      const all = [...(this.#writes.get(outcome) ?? [])];
      const isFull = all.length === MAX_REMEMBERED;
      const real = all.filter(
        ([path, action]) => outcome === "blocked" || isFull || action !== "write" || !this.#isUntouched(path),
      );
      return bounded(real).map(([path, action]) => ({ path: shown(path), action, outcome }));
    });
    const isCut = this.#rules.confinement?.network === false;
    const connections = bounded([...this.#connections]).map((address) => {
      const socket = /^unix:(\/.*)/s.exec(address)?.[1];
      return { address: socket ? `unix:${shown(socket)}` : redact(address), blocked: isCut && !socket };
    });
    const programs = bounded([...this.#programs]).map((path) => ({ path: shown(path) }));
    return {
      outside: { writes, connections, programs, omitted },
      findings: findingsOf(writes),
      limitations: [TRACE_PARTIAL],
    };
  }
}

const TRACE_PARTIAL = {
  code: "trace_partial",
  message:
    "The trace shows the calls of the command's own processes: not what it read or sent, nor what a server did for it.",
};

function remember(set: Set<string>, item: string): void {
  if (set.size < MAX_REMEMBERED) set.add(item);
}

function findingsOf(writes: Write[]): Finding[] {
  return writes.flatMap(({ path, outcome }): Finding[] => {
    if (outcome === "breach")
      return [{ code: "outside_write", severity: "error", path, message: `wrote outside the folder: ${path}` }];
    return outcome === "blocked"
      ? [{ code: "write_blocked", severity: "warning", path, message: `was kept from writing ${path}` }]
      : [];
  });
}
