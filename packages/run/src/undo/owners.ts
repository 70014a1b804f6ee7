import { existsSync, lchownSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { isJsonObject, parseJson, sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import type { RawPath } from "./paths.js";
import { UNDO_FOLDER } from "./store.js";

// Only root can give a file away, and in a container it works on files that are another user's. A file that it put
// back would be its own, so the owners are noted beside the undo data.

/** `UID:GID` by path, for what is not root's. */
export type Owners = Record<RawPath, unknown>;

const fileFor = (root: string, treeDigest: string) =>
  userFolderPath("state", UNDO_FOLDER, `${sha256Hex(`${treeDigest} ${root}`)}.owners`);

export function keepOwners(root: string, treeDigest: string, files: readonly (string | Buffer)[]): void {
  if (process.geteuid?.() !== 0) return;
  const start = Buffer.byteLength(root) + 1;
  const folders = new Set<RawPath>();
  const owners = new Map<RawPath, string>();
  const note = (location: Buffer) => {
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (!stats || (stats.uid === 0 && stats.gid === 0)) return;
    const path = location.toString("latin1", start);
    owners.set(path, `${stats.uid}:${stats.gid}`);
    const parent = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (parent === "" || folders.has(parent)) return;
    folders.add(parent);
    note(location.subarray(0, start + parent.length));
  };
  for (const file of files) {
    try {
      note(Buffer.from(file));
    } catch {
      // A file that cannot be examined cannot be restored, so its owner is not needed.
    }
  }
  const file = fileFor(root, treeDigest);
  if (owners.size > 0 || existsSync(file))
    writeFileSync(file, JSON.stringify(Object.fromEntries(owners)), { mode: 0o600 });
}

export function readOwners(root: string, treeDigest: string | null): Owners {
  const file = treeDigest !== null && process.geteuid?.() === 0 && fileFor(root, treeDigest);
  const parsed = file && existsSync(file) ? parseJson(readFileSync(file)) : undefined;
  return parsed?.ok && isJsonObject(parsed.value) ? parsed.value : {};
}

/** Gives a draft the owner that was noted for `path`, if one was. */
export function restoreOwner(draft: string | Buffer, path: RawPath, owners: Owners): void {
  const [, uid, gid] = /^(\d+):(\d+)$/.exec(String(owners[path])) ?? [];
  if (uid !== undefined) lchownSync(draft, Number(uid), Number(gid));
}
