import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CounterfoilError, UsageError } from "@counterfoil/core/internal";
import { type Answer, answerFile, type Order, orderFile } from "./shard.js";
import { type ArrayJob, cancel, queued, submit } from "./slurm.js";

export interface SlurmOptions {
  shards: number;
  /** More options for `sbatch`, such as `--partition=short`. */
  sbatch?: readonly string[];
  /** The command that calls `runShard` on a node. The job's folder is added to it. */
  worker: readonly string[];
}

interface Following extends SlurmOptions {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

const MOST_TRIES = 3;
/** A controller that restarts does not answer for a while. */
const MOST_SILENCES = 20;
/** We ask less often as the job goes on, since all users share the controller. */
const PAUSE_MS = { least: 250, most: 30_000, shareOfElapsed: 0.05 };

/** Sends the shards, and each one again that ends with no result. Returns their results, in order. */
export async function followShards<Result>(
  folder: string,
  name: string,
  order: Order,
  options: Following,
): Promise<Result[]> {
  const { shards, sbatch = [], worker, signal } = options;
  const logs = join(folder.replaceAll("%", "%%"), "%a.log");
  const job: ArrayJob = { name, command: [...worker, folder], log: logs };
  const all = Array.from({ length: shards }, (_, at) => at + 1);
  const [results, tries, began] = [new Map<number, Result>(), new Map<number, number>(), Date.now()];
  // Shards that an earlier call left running are followed, and not sent twice.
  let running = await queued(job, signal);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (running.size === 0) {
    writeFileSync(orderFile(folder), JSON.stringify(order));
    for (const index of all) rmSync(answerFile(folder, index), { force: true });
  }

  function isDone(index: number): boolean {
    const file = answerFile(folder, index);
    const answer: Answer<Result> | undefined = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
    if (answer && "result" in answer) return results.set(index, answer.result).has(index);
    const {
      code = "shard_failed",
      message = `it left no result; see ${join(folder, `${index}.log`)}`,
      isUsage,
    } = answer?.error ?? {};
    if (isUsage) throw new UsageError(code, message);
    if (tries.get(index) === MOST_TRIES)
      throw new CounterfoilError(code, `shard ${index} failed ${MOST_TRIES} times: ${message}`);
    rmSync(file, { force: true });
    return false;
  }

  try {
    for (let silences = 0; ; ) {
      const due =
        silences > 0 ? [] : all.filter((index) => !results.has(index) && !running.has(index) && !isDone(index));
      options.onProgress?.(results.size, shards);
      if (results.size === shards) return all.flatMap((index) => results.get(index) ?? []);
      for (const index of due) tries.set(index, (tries.get(index) ?? 0) + 1);
      if (due.length > 0) await submit(job, due, sbatch);
      const pause = Math.min(PAUSE_MS.most, Math.max(PAUSE_MS.least, (Date.now() - began) * PAUSE_MS.shareOfElapsed));
      await setTimeout(pause, undefined, { signal });
      try {
        [running, silences] = [await queued(job, signal), 0];
      } catch (error) {
        if (++silences === MOST_SILENCES) throw error;
      }
    }
  } catch (error) {
    await cancel(job).catch(() => {});
    if (signal?.aborted)
      throw new CounterfoilError("interrupted", "interrupted; the same command goes on from the finished work");
    throw error;
  }
}
