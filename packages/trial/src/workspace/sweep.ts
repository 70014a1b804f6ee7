import { chmodSync, existsSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { CounterfoilError } from "@counterfoil/core";
import { toBytes } from "../trees/git.js";

/** The names to spare, from the swept folder down, one character per byte. */
export interface Kept {
  files: ReadonlySet<string>;
  folders: ReadonlySet<string>;
  /** A file whose content or permissions changed after this time is not spared. */
  untouchedSince: number;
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
      const path = onDisk(`${top}/${name}`);
      if (entry.isDirectory()) {
        visit(`${name}/`);
        if (!kept.folders.has(name)) rmdirSync(path);
      } else if (!kept.files.has(name) || lstatSync(path).ctimeMs >= kept.untouchedSince) unlinkSync(path);
    }
  };
  visit("");
}

/** Throws `cleanup_failed` unless the folder is gone afterwards. */
export function removeFolder(folder: string): void {
  try {
    if (!lstatSync(folder).isDirectory()) return void unlinkSync(folder);
    sweep(folder, { files: new Set(), folders: new Set(), untouchedSince: 0 });
    rmdirSync(folder);
  } catch (error) {
    if (!existsSync(folder)) return;
    throw new CounterfoilError("cleanup_failed", `could not remove the workspace ${folder}; remove it by hand`, {
      cause: error,
    });
  }
}
