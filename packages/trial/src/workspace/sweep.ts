import { chmodSync, existsSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { CounterfoilError } from "@counterfoil/core";
import { toBytes } from "../trees/git.js";

export const onDisk = (bytes: string) => (/[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1") : bytes);

/** The files that a sweep leaves, if nothing has touched them. Names have one character per byte. */
export interface Wanted {
  files: ReadonlySet<string>;
  /** Undefined leaves the files unexamined. Otherwise one is untouched if its content and permissions are older, */
  since: number | undefined;
  /** and its folder, named with a final slash, still has this inode. */
  folders: Record<string, number>;
}

/**
 * Empties `root`, but for the wanted files, and returns those with their size in all.
 * Links are never followed or spared, and a read-only folder is opened first.
 */
export function sweep(root: string, wanted?: Wanted): { spared: Set<string>; bytes: number } {
  const top = toBytes(root);
  const spared = new Set<string>();
  const usualMode = lstatSync(root).mode | 0o700;
  let bytes = 0;
  const visit = (prefix: string): void => {
    const folder = onDisk(`${top}/${prefix}`);
    const { mode, ino } = lstatSync(folder);
    if (mode !== usualMode && (wanted || (mode & 0o700) !== 0o700)) chmodSync(folder, usualMode);
    const here = wanted?.folders[prefix] === ino ? wanted : undefined;
    for (const entry of readdirSync(folder, { withFileTypes: true, encoding: "latin1" })) {
      const name = prefix + entry.name;
      const path = onDisk(`${top}/${name}`);
      if (entry.isDirectory()) {
        const before = spared.size;
        visit(`${name}/`);
        if (spared.size === before) rmdirSync(path);
        continue;
      }
      const isWanted = entry.isFile() && here?.files.has(name);
      const stats = isWanted && here?.since !== undefined ? lstatSync(path) : undefined;
      if (isWanted && (!stats || stats.ctimeMs < (here?.since ?? 0))) {
        spared.add(name);
        bytes += stats?.size ?? 0;
      } else unlinkSync(path);
    }
  };
  visit("");
  return { spared, bytes };
}

/** Throws `cleanup_failed` unless the folder is gone afterwards. */
export function removeFolder(folder: string): void {
  try {
    if (!lstatSync(folder).isDirectory()) return void unlinkSync(folder);
    sweep(folder);
    rmdirSync(folder);
  } catch (error) {
    if (!existsSync(folder)) return;
    throw new CounterfoilError("cleanup_failed", `could not remove the workspace ${folder}; remove it by hand`, {
      cause: error,
    });
  }
}
