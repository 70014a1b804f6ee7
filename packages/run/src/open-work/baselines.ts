import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { couldNot } from "@counterfoil/core";
import type { OpenWork } from "@counterfoil/receipts";
import { decodeSnapshot, encodeSnapshot, type Snapshot } from "@counterfoil/snapshot";
import { lostBaseline, observeSince, type Progress, type TreeObservation } from "../observe.js";
import type { Rules } from "../rules.js";
import { ledgerBytes, ledgerFindings } from "../surroundings.js";
import { keepFiles } from "../undo/keep.js";
import { readRecord, type Slot, slotsOf, workFolder, writeRecord } from "./records.js";

/** Stores the snapshot under a new name and only then the record, so that a kill leaves the old pair whole. */
export function openWork(slot: Slot, snapshot: Snapshot, rules: Rules, turn?: OpenWork["turn"]): OpenWork {
  const { root } = snapshot;
  try {
    const baseline = storeBaseline(root, snapshot, rules);
    const start = { started_at: new Date().toISOString(), baseline, ledger_bytes: ledgerBytes(rules.out) };
    const record: OpenWork = { schema_version: "counterfoil.open-work.v1", root, ...start, rules, turn };
    writeRecord(slot, record);
    return record;
  } finally {
    dropUnusedBaselines(root);
  }
}

/** Keeps a snapshot beside the records of `root`, and returns its name. */
export function storeBaseline(root: string, snapshot: Snapshot, rules: Rules): string {
  const name = `${Date.now()}-${process.hrtime.bigint()}.snapshot`;
  try {
    for (const part of encodeSnapshot(snapshot)) appendFileSync(join(workFolder(root), name), part, { mode: 0o600 });
    if (rules.undoable) keepFiles(snapshot);
    return name;
  } catch (error) {
    throw couldNot("store the baseline", error);
  }
}

/** The caller holds the lock. */
export function dropUnusedBaselines(root: string): void {
  const used = slotsOf(root)
    .flatMap((slot) => readRecord(root, slot) ?? [])
    .flatMap((record) => [record, ...(record.turn?.worktrees ?? [])].map(({ baseline }) => baseline));
  for (const name of readdirSync(workFolder(root))) {
    if (name.endsWith(".snapshot") && !used.includes(name)) rmSync(join(workFolder(root), name));
  }
}

/** Undefined if the file is missing or damaged. */
export function readBaseline(path: string): Snapshot | undefined {
  try {
    return decodeSnapshot(readFileSync(path));
  } catch {
    return undefined;
  }
}

export async function observeWork(work: OpenWork, onProgress?: Progress): Promise<TreeObservation> {
  const { root, baseline, rules, ledger_bytes = 0 } = work;
  const before = baseline === null ? undefined : readBaseline(join(workFolder(root), baseline));
  if (before?.root !== root) return lostBaseline(rules);
  const seen = await observeSince(before, rules, { restoringIsAllowed: true, onProgress });
  return { ...seen, findings: [...seen.findings, ...ledgerFindings(rules.out, ledger_bytes)] };
}
