// What one shard of an array job does. All that it shares with the others is files, and it alone writes its own.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { couldNot, isCounterfoilError } from "@counterfoil/core/internal";
import { type MineOptions, mineTasks, type QualifyCorpusOptions, qualifyCorpus } from "@counterfoil/qualify";
import { type AgentRunOptions, runAgent } from "../agents/run.js";

export type Work =
  | { kind: "mine"; options: MineOptions }
  | { kind: "qualify"; options: QualifyCorpusOptions }
  | { kind: "attempts"; options: AgentRunOptions };

export type Order = Work & { shards: number };

/** A shard's result, or an error that sending it again may or may not mend. */
export type Answer<Result> = { result: Result } | { error: { code: string; message: string; isUsage: boolean } };

export const orderFile = (folder: string) => join(folder, "order.json");
export const answerFile = (folder: string, index: number) => join(folder, `${index}.json`);

/** Each try has a receipts folder of its own, since a lock that a dead node holds cannot be told from a live one. */
export function draftsOf(folder: string, index: number): string[] {
  const own = join(folder, `${index}`);
  return existsSync(own) ? readdirSync(own).map((name) => join(own, name)) : [];
}

/** Does one shard of the work that `folder` describes, and leaves its answer there. */
export async function runShard(folder: string, index: number, signal?: AbortSignal): Promise<void> {
  let order: Order;
  try {
    order = JSON.parse(readFileSync(orderFile(folder), "utf8"));
  } catch (error) {
    throw couldNot(`read ${orderFile(folder)}, which every node must see`, error);
  }
  const drafts = draftsOf(folder, index);
  mkdirSync(join(folder, `${index}`), { recursive: true });
  const draft = mkdtempSync(join(folder, `${index}`, `${Date.now()}-`));
  const own = { shard: { index, total: order.shards }, signal };
  let answer: Answer<unknown>;
  try {
    if (order.kind === "mine") answer = { result: await mineTasks({ ...order.options, ...own }) };
    else if (order.kind === "qualify")
      answer = { result: await qualifyCorpus({ ...order.options, ...own, draft, drafts }) };
    else answer = { result: await runAgent({ ...order.options, ...own, draft, drafts }) };
  } catch (error) {
    if (!isCounterfoilError(error) || signal?.aborted) throw error;
    answer = { error: { code: error.code, message: error.message, isUsage: error.name === "UsageError" } };
  }
  const file = answerFile(folder, index);
  writeFileSync(`${file}.part`, JSON.stringify(answer));
  renameSync(`${file}.part`, file);
}
