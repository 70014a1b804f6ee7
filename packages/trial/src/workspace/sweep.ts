import { chmodSync, existsSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { CounterfoilError } from "@counterfoil/core";
import { toBytes } from "../trees/git.js";

const onDisk = (bytes: string) => (/[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1") : bytes);

/**
 * Empties `root`, but for the `wanted` files whose content and permissions are older than `since`, and returns those.
 * Names have one character per byte. Links are never followed, and a read-only folder is opened first.
 */
export function sweep(root: string, wanted: ReadonlySet<string> = new Set(), since = 0): Set<string> {
  const top = toBytes(root);
  const spared = new Set<string>();
  const visit = (prefix: string): void => {
    const folder = onDisk(`${top}/${prefix}`);
    if ((lstatSync(folder).mode & 0o700) !== 0o700) chmodSync(folder, 0o755);
    for (const entry of readdirSync(folder, { withFileTypes: true, encoding: "latin1" })) {
      const name = prefix + entry.name;
      const path = onDisk(`${top}/${name}`);
      if (entry.isDirectory()) {
        const before = spared.size;
        visit(`${name}/`);
        if (spared.size === before) rmdirSync(path);
      } else if (wanted.has(name) && lstatSync(path).ctimeMs < since) spared.add(name);
      else unlinkSync(path);
    }
  };
  visit("");
  return spared;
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
