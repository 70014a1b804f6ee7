import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import { decodeSnapshot, encodeSnapshot } from "./codec.js";
import { ROW_BYTES, type Snapshot } from "./model.js";
import { expectRows } from "./workers.js";

const FOLDER = "snapshots";

// The cache only saves time, so no fault in it, or in the place where it lives, is an error.

/** A snapshot of the source alone lacks the ignored files, so it has a place of its own. */
const nameFor = (root: string, sourceOnly: boolean) => sha256Hex(root) + (sourceOnly ? "-source" : "");

export function readCache(root: string, sourceOnly: boolean): Snapshot | undefined {
  try {
    const path = userFolderPath("cache", FOLDER, nameFor(root, sourceOnly));
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    expectRows(stats.size / ROW_BYTES / 2);
    const snapshot = decodeSnapshot(readFileSync(path));
    return snapshot?.root === root ? snapshot : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(snapshot: Snapshot, sourceOnly: boolean): void {
  let draft: string | undefined;
  try {
    const path = join(ensureUserFolder("cache", FOLDER), nameFor(snapshot.root, sourceOnly));
    draft = `${path}.${process.pid}`;
    for (const part of encodeSnapshot(snapshot)) appendFileSync(draft, part, { mode: 0o600 });
    renameSync(draft, path);
  } catch {
    if (draft) rmSync(draft, { force: true });
  }
}

/** Removes the cached snapshots that were written before a time, and returns how many bytes that freed. */
export function pruneSnapshotCache(writtenBeforeMs: number): number {
  const folder = userFolderPath("cache", FOLDER);
  let freed = 0;
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (!stats || stats.mtimeMs >= writtenBeforeMs) continue;
    rmSync(join(folder, name), { force: true, recursive: true });
    freed += stats.size;
  }
  return freed;
}
