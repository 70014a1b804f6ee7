import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** Enough that equal shares of them are about equal work. */
const SUBFOLDERS = 32;
const MAX_PROCESSES = 4;

/**
 * Takes the bulk of a big folder away on every core, since to remove files costs nearly as much as to write them.
 * Whatever this fails to remove is left for `removeFolder`, which checks.
 */
export async function removeInParallel(folder: string): Promise<void> {
  const folders = [folder];
  while (folders.length > 0 && folders.length < SUBFOLDERS) folders.push(...subfoldersOf(folders.shift() ?? folder));
  const shares = Math.min(MAX_PROCESSES, availableParallelism(), folders.length);
  const remove = (share: number) =>
    new Promise((resolve) => {
      const paths = folders.slice(0, 2000).filter((_, index) => index % shares === share);
      spawn("rm", ["-rf", "--", ...paths], { stdio: "ignore" })
        .once("error", resolve)
        .once("exit", resolve);
    });
  await Promise.allSettled(Array.from({ length: shares }, (_, share) => remove(share)));
}

function subfoldersOf(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? join(folder, entry.name) : [],
    );
  } catch {
    return [];
  }
}
