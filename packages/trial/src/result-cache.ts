// The results of whole runs, kept in the user's cache folder. They only save time, so errors here are ignored.
import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, readBounded, sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import { stampFolders } from "./dependencies.js";
import type { TestRun } from "./test-run.js";

const FOLDER = "results";
const MAX_KEPT = 200;
const MAX_BYTES = 64 * 1024 * 1024;

interface Kept {
  run: TestRun;
  /** A stamp of the folders in `run.installed`. They are known only after the run, so they cannot be in the key. */
  installed: string;
}

export function readCache(key: string): TestRun | undefined {
  try {
    const path = userFolderPath("cache", FOLDER, key);
    const [digest, text = ""] = String(readBounded(path, MAX_BYTES)).split("\n");
    if (digest !== sha256Hex(key + text)) return undefined;
    const { run, installed }: Kept = JSON.parse(text);
    utimesSync(path, new Date(), new Date());
    return installed === stampFolders(run.installed ?? []) ? run : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(key: string, run: TestRun): void {
  try {
    const kept: Kept = {
      run: { ...run, loaded: undefined, replay: undefined, cachedAt: new Date().toISOString() },
      installed: stampFolders(run.installed ?? []),
    };
    const text = JSON.stringify(kept);
    // A file that is half written fails its digest.
    if (text.length < MAX_BYTES)
      writeFileSync(join(ensureUserFolder("cache", FOLDER), key), `${sha256Hex(key + text)}\n${text}`);
    for (const { path } of listKept().slice(MAX_KEPT)) rmSync(path, { force: true });
  } catch {
    // The next check runs the tests again.
  }
}

/** Removes the results that were last used before a time, and returns how many bytes that freed. */
export function pruneResults(usedBeforeMs: number): number {
  const old = listKept().filter(({ usedAt }) => usedAt < usedBeforeMs);
  for (const { path } of old) rmSync(path, { force: true });
  return old.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The most recently used first. */
function listKept() {
  const folder = userFolderPath("cache", FOLDER);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      return { path: join(folder, name), usedAt: stats?.mtimeMs ?? 0, bytes: stats?.size ?? 0 };
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}
