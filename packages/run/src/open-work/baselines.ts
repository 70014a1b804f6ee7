import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { couldNot } from "@counterfoil/core/internal";
import type { OpenWork } from "@counterfoil/receipts/internal";
import { createMatcher } from "@counterfoil/scope/internal";
import { decodeSnapshot, encodeSnapshot, type Snapshot } from "@counterfoil/snapshot/internal";
import { listRefs, lostRefFindings } from "../lost-refs.js";
import { lostBaseline, observeSince, type Progress, type TreeObservation } from "../observe.js";
import type { Rules } from "../rules.js";
import { ledgerBytes, ledgerFindings } from "../surroundings.js";
import { keepFiles } from "../undo/keep.js";
import { packageEdits, packageFindings } from "./package-edits.js";
import { readRecord, type Slot, slotsOf, workFolder, writeRecord } from "./records.js";

const REFS = ".refs";

/** Stores the snapshot under a new name and only then the record, so that a kill leaves the old pair whole. */
export async function openWork(slot: Slot, snapshot: Snapshot, rules: Rules, turn?: OpenWork["turn"]) {
  const { root } = snapshot;
  const refs = await listRefs(root);
  try {
    const baseline = storeBaseline(root, snapshot, rules);
    // Apart from the record, which every hook reads, since a repository may have thousands of tags.
    if (refs) writeFileSync(join(workFolder(root), baseline + REFS), refs, { mode: 0o600 });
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
    const baseline = basename(name, REFS);
    if (baseline.endsWith(".snapshot") && !used.includes(baseline)) rmSync(join(workFolder(root), name));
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
  const file = join(workFolder(root), baseline ?? "");
  const before = baseline === null ? undefined : readBaseline(file);
  if (before?.root !== root) return lostBaseline(rules);
  const refs = existsSync(file + REFS) ? readFileSync(file + REFS, "utf8") : "";
  const [refsNow, packages, seen] = await Promise.all([
    refs && listRefs(root),
    work.turn ? packageEdits(before, file) : [],
    observeSince(before, rules, { restoringIsAllowed: true, onProgress }),
  ]);
  const isIgnored = createMatcher(rules.scope.ignore);
  const findings = [
    ...seen.findings,
    ...ledgerFindings(rules.out, ledger_bytes),
    ...(await lostRefFindings(refs, refsNow, seen)),
    ...packageFindings(packages.filter((path) => !isIgnored(path))),
  ];
  return { ...seen, findings };
}
