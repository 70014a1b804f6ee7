import { chmodSync, existsSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { CounterfoilError } from "@counterfoil/core";
import { toBytes } from "../trees/git.js";

/** The names to spare, from the swept folder down, one character per byte. */
export interface Kept {
  files: ReadonlySet<string>;
  folders: ReadonlySet<string>;
}

const onDisk = (bytes: string) => Buffer.from(bytes, "latin1");

/** Removes all else from `root`. Links are never followed, and a read-only folder is opened first. */
export function sweep(root: string, kept: Kept): void {
  const top = toBytes(root);
  const visit = (prefix: string): void => {
    const folder = onDisk(`${top}/${prefix}`);
    if ((lstatSync(folder).mode & 0o700) !== 0o700) chmodSync(folder, 0o755);
    for (const entry of readdirSync(folder, { withFileTypes: true, encoding: "latin1" })) {
      const name = prefix + entry.name;
      if (entry.isDirectory()) {
        visit(`${name}/`);
        if (!kept.folders.has(name)) rmdirSync(onDisk(`${top}/${name}`));
      } else if (!kept.files.has(name)) unlinkSync(onDisk(`${top}/${name}`));
    }
  };
  visit("");
}

/** Throws `cleanup_failed` unless the folder is gone afterwards. */
export function removeFolder(folder: string): void {
  try {
    if (!lstatSync(folder).isDirectory()) return void unlinkSync(folder);
    sweep(folder, { files: new Set(), folders: new Set() });
    rmdirSync(folder);
  } catch (error) {
    if (!existsSync(folder)) return;
    throw new CounterfoilError("cleanup_failed", `could not remove the workspace ${folder}; remove it by hand`, {
      cause: error,
    });
  }
}
