import { once } from "node:events";
import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { KIB_READ, NEXT_ROW, ROWS_DONE, type ScanJob, scan, scanChunks } from "./scan.js";

/** Below this, one thread is done before another has started. */
const ROWS_WORTH_A_THREAD = 8000;
const MAX_WORKERS = 3;
const IDLE_MS = 10_000;

/** Small trees need not pay for loading it. */
const threads = () => process.getBuiltinModule("node:worker_threads");

/** They stay for a while, because a second snapshot usually follows the first. They keep no process alive. */
const workers = new Set<Worker>();
let idleTimer: NodeJS.Timeout | undefined;

/** Starts the workers as soon as a tree is known to be big, so that they are ready when its walk is done. */
export function expectRows(rows: number): void {
  if (rows < ROWS_WORTH_A_THREAD || workers.size > 0) return;
  while (workers.size < Math.min(MAX_WORKERS, availableParallelism() - 1)) {
    const program = new URL("../assets/generated/scan-worker.cjs", import.meta.url);
    const worker = new (threads().Worker)(program, {
      execArgv: [],
      env: {},
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    // What a failed worker left undone is noticed, and done here.
    worker.on("error", () => workers.delete(worker)).unref();
    workers.add(worker);
  }
}

interface ScanOptions {
  onProgress?: (done: number, total: number) => void;
  /** Lets the caller's other work go on between chunks. */
  sharesThread?: boolean;
}

/** Fills the table on every core that is worth using. Returns how many KiB had to be read. */
export async function scanInParallel(
  work: Omit<ScanJob, "counters">,
  { onProgress, sharesThread = false }: ScanOptions,
): Promise<number> {
  const total = work.table.states.length;
  const job = { ...work, counters: new Uint32Array(new SharedArrayBuffer(12)) };
  const rowsDone = () => Atomics.load(job.counters, ROWS_DONE);
  clearTimeout(idleTimer);
  expectRows(total);
  const ports = (total < ROWS_WORTH_A_THREAD ? [] : [...workers]).map((worker) => {
    const { port1, port2 } = new (threads().MessageChannel)();
    worker.postMessage({ job, done: port2 }, [port2]);
    // A port says that it has closed only while it is listened to.
    port1.on("message", () => {});
    return { port: port1, closed: once(port1, "close") };
  });
  for (const _ of scanChunks(job)) {
    onProgress?.(rowsDone(), total);
    if (sharesThread) await new Promise(setImmediate);
  }
  if (rowsDone() < total) await Promise.all(ports.map(({ closed }) => closed));
  if (rowsDone() < total) {
    Atomics.store(job.counters, NEXT_ROW, 0);
    scan(job);
  }
  onProgress?.(total, total);
  for (const { port } of ports) port.close();
  if (workers.size > 0) idleTimer = setTimeout(dismissWorkers, IDLE_MS).unref();
  return Atomics.load(job.counters, KIB_READ);
}

function dismissWorkers(): void {
  for (const worker of workers) void worker.terminate();
  workers.clear();
}
