import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { userFolderPath } from "@counterfoil/core/internal";
import { pruneSnapshotCache, snapshotFiles } from "@counterfoil/snapshot/internal";
import { readBaseline } from "../open-work/baselines.js";
import { WORK_FOLDER } from "../open-work/records.js";
import { contentName, contentPath, sizeInName, storeCapBytes, storedNames, UNDO_FOLDER } from "./store.js";

const DAY_MS = 24 * 60 * 60 * 1000;

const pathsIn = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

/** Removes cached snapshots and undo data that no run has needed for `days`. What open work needs stays. */
export function pruneCache({ days = 30 }: { days?: number } = {}) {
  const cutoff = days === 0 ? Number.POSITIVE_INFINITY : Date.now() - days * DAY_MS;
  let freed = pruneSnapshotCache(cutoff);
  const removeIfOld = (path: string) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.mtimeMs >= cutoff) return;
    rmSync(path, { force: true });
    freed += stats.size;
  };
  const needed = contentOfOpenWork();
  for (const name of storedNames()) if (!needed.has(name)) removeIfOld(contentPath(name));
  for (const path of pathsIn(userFolderPath("state", UNDO_FOLDER))) removeIfOld(path);
  const stored = storedNames().reduce((sum, name) => sum + sizeInName(name), 0);
  return { ok: true, freed_bytes: freed, stored_bytes: stored, cap_bytes: storeCapBytes() };
}

function contentOfOpenWork(): Set<string> {
  const names = new Set<string>();
  for (const path of pathsIn(userFolderPath("state", WORK_FOLDER)).flatMap(pathsIn)) {
    const snapshot = path.endsWith(".snapshot") ? readBaseline(path) : undefined;
    for (const { entry } of snapshot ? snapshotFiles(snapshot) : []) names.add(contentName(entry));
  }
  return names;
}
