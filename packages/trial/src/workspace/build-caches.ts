// What a compiler caches by content is kept from one check to the next, in a folder of ours and never in the user's.
import { constants, cpSync, existsSync, lstatSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, userFolderPath } from "@counterfoil/core/internal";

const FOLDER = "builds";
const KEPT_MS = 5 * 24 * 60 * 60 * 1000;

export const keptFolder = (name: string): string => ensureUserFolder("cache", FOLDER, name);

function filesIn(folder: string) {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : []).flatMap((name) => {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? { name, stats } : [];
  });
}

/** Takes over what an idle workspace has added to the caches that are kept, so that the others need not build it too. */
export function keepBuilds(caches: string): boolean {
  try {
    const names = readdirSync(caches).filter((name) => existsSync(userFolderPath("cache", FOLDER, name)));
    for (const cache of names) {
      for (const { name } of filesIn(join(caches, cache))) {
        const [built, target] = [join(caches, cache, name), userFolderPath("cache", FOLDER, cache, name)];
        // The two may be on different disks, and nobody may see half a file.
        cpSync(built, `${target}.${process.pid}`, { mode: constants.COPYFILE_FICLONE });
        renameSync(`${target}.${process.pid}`, target);
        rmSync(built);
      }
    }
    return names.length > 0;
  } catch {
    // They only save time.
    return false;
  }
}

/** Removes what workspaces left in the user's cache and last used before a time. Returns how many bytes that freed. */
export function pruneWorkspaces(usedBeforeMs = Date.now() - KEPT_MS): number {
  const folder = userFolderPath("cache", FOLDER);
  const old = filesIn(folder).filter(({ stats }) => stats.mtimeMs < usedBeforeMs);
  for (const { name } of old) rmSync(join(folder, name), { force: true });
  return old.reduce((sum, { stats }) => sum + stats.size, 0);
}
