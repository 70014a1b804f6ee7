import { dirname } from "node:path";
import { CounterfoilError, realLocation } from "@counterfoil/core/internal";
import {
  loadSigningKey,
  prepareReceiptsFolder,
  type RunReceipt,
  readConfig,
  type WrittenReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { lostBaseline, snapshotUnder } from "../observe.js";
import { type Draft, draftReceipt, storeReceipt } from "../receipt.js";
import { settleRules, type WatchOptions } from "../rules.js";
import { dropUnusedBaselines, observeWork, openWork } from "./baselines.js";
import { hasRecord, readRecord, removeRecord, withWorkLock } from "./records.js";

export type Begun = { ok: boolean; dir: string; task: string; started_at: string; scope: RunReceipt["scope"] };

/**
 * Takes the first snapshot of a period of work, and keeps it outside the tree.
 * If work on the folder is already open, `ok` is false and the result describes that work.
 */
export async function beginWork(options: WatchOptions = {}): Promise<Begun> {
  const { dir = ".", onProgress } = options;
  const rules = settleRules(options, readConfig(dir));
  rules.task = createRedactor({ patterns: rules.redact }).text(rules.task);
  const root = realLocation(dir);
  return withWorkLock(root, async () => {
    const open = readRecord(root, "begin");
    const { started_at, rules: inForce } = open ?? (await start());
    return { ok: !open, dir: root, task: inForce.task, started_at, scope: inForce.scope };
  });

  async function start() {
    const snapshot = await snapshotUnder(dir, rules, onProgress);
    prepareReceiptsFolder(rules.out);
    return openWork("begin", snapshot, rules);
  }
}

export interface OpenWorkOptions extends Pick<WatchOptions, "onProgress"> {
  /** The watched folder. Default: the nearest with open work, from the current one up. */
  dir?: string;
}

/** The receipt that `endWork` would write now, unsealed. Throws `no_open_work`. */
export async function workStatus({ dir, onProgress }: OpenWorkOptions = {}): Promise<Draft> {
  const root = findOpenWork(dir);
  return withWorkLock(root, async () => (await judge(root, { onProgress })).draft);
}

/** Writes the receipt and closes the work. Throws `no_open_work`. */
export async function endWork(
  options: OpenWorkOptions & { out?: string; sign?: string } = {},
): Promise<WrittenReceipt<RunReceipt>> {
  const root = findOpenWork(options.dir);
  const key = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  return withWorkLock(root, async () => {
    const { draft, rules, seen } = await judge(root, options);
    const written = await storeReceipt(draft, { ...rules, out: realLocation(options.out ?? rules.out) }, seen, key);
    removeRecord(root, "begin");
    dropUnusedBaselines(root);
    return written;
  });
}

function findOpenWork(dir: string | undefined): string {
  const start = realLocation(dir ?? ".");
  for (let folder = start; ; folder = dirname(folder)) {
    if (hasRecord(folder, "begin")) return folder;
    if (dir !== undefined || folder === dirname(folder)) throw noOpenWork(start);
  }
}

const noOpenWork = (root: string) =>
  new CounterfoilError("no_open_work", `no work is open on ${root}; start it with "counterfoil begin"`);

async function judge(root: string, { onProgress }: OpenWorkOptions) {
  // Another process may have ended it while we waited for the lock.
  if (!hasRecord(root, "begin")) throw noOpenWork(root);
  const record = readRecord(root, "begin");
  const rules = record?.rules ?? settleRules({ dir: root }, readConfig(root));
  const seen = record ? await observeWork(record, onProgress) : lostBaseline(rules, false);
  const started_at = record?.started_at ?? new Date().toISOString();
  return { rules, seen, draft: draftReceipt(rules, seen, { started_at }) };
}
