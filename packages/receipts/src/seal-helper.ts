import { availableParallelism } from "node:os";
import type { LedgerEntry } from "./generated/ledger-entry.v1.js";

/** Below this, starting a thread costs more than it saves. */
const FEWEST_RECEIPTS = 2000;

export interface SealWork {
  /** The folder, with its final `/`. */
  prefix: string;
  entries: LedgerEntry[];
  /** One number: the index that the main thread has reached. */
  reached: Int32Array;
  /** 1 for each file that has the bytes in its ledger entry and a `sha256` that fits them. */
  sound: Uint8Array;
}

export interface SealHelper {
  isSound(index: number): boolean;
  stop(): void;
}

/**
 * Recomputes receipts' digests on a second core, just ahead of the caller. Nothing waits for it, and it never finds
 * fault: whatever it has not vouched for in time, the caller checks itself, so the result is the same without it.
 */
export async function startSealHelper(prefix: string, entries: LedgerEntry[]): Promise<SealHelper | undefined> {
  if (entries.length < FEWEST_RECEIPTS || availableParallelism() < 2) return undefined;
  const { Worker } = await import("node:worker_threads");
  const reached = new Int32Array(new SharedArrayBuffer(4));
  const sound = new Uint8Array(new SharedArrayBuffer(entries.length));
  const workerData: SealWork = { prefix, entries, reached, sound };
  const worker = new Worker(new URL("../assets/generated/seal-worker.mjs", import.meta.url), {
    workerData,
    execArgv: [],
  });
  worker.on("error", () => {}).unref();
  return {
    isSound(index) {
      Atomics.store(reached, 0, index);
      return Atomics.load(sound, index) === 1;
    },
    stop: () => void worker.terminate(),
  };
}
