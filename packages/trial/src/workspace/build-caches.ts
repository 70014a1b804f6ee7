// What a compiler caches by content is kept from one check to the next, in a folder of ours and never in the user's.
import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureUserFolder, userFolderPath } from "@counterfoil/core";

const FOLDER = "builds";
const KEPT_MS = 5 * 24 * 60 * 60 * 1000;

export const keptFolder = (name: string): string => ensureUserFolder("cache", FOLDER, name);

function filesIn(folder: string) {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : []).flatMap((name) => {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? { name, stats } : [];
  });
}

/** Takes over what a workspace has added to the caches that are kept. They only save time, so errors are ignored. */
export function keepBuilds(caches: string): void {
  try {
    const names = readdirSync(caches).filter((name) => existsSync(userFolderPath("cache", FOLDER, name)));
    for (const cache of names) {
      for (const { name } of filesIn(join(caches, cache))) {
        const target = userFolderPath("cache", FOLDER, cache, name);
        mkdirSync(dirname(target), { recursive: true });
        renameSync(join(caches, cache, name), target);
      }
    }
    if (names.length > 0) pruneWorkspaces(Date.now() - KEPT_MS);
  } catch {
    // The next check builds them again.
  }
}

/** Removes what workspaces left in the user's cache and last used before a time. Returns how many bytes that freed. */
export function pruneWorkspaces(usedBeforeMs: number): number {
  const folder = userFolderPath("cache", FOLDER);
  const old = filesIn(folder).filter(({ stats }) => stats.mtimeMs < usedBeforeMs);
  for (const { name } of old) rmSync(join(folder, name), { force: true });
  return old.reduce((sum, { stats }) => sum + stats.size, 0);
}
