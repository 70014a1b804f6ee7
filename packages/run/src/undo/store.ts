// Content lives at content/XX/DIGEST-SIZE in the state folder. With the size in the name, one listing weighs the store.
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, userFolderPath } from "@counterfoil/core/internal";
import { type Entry, readEntry } from "@counterfoil/snapshot/internal";

/** Beside the content: what each receipt needs to be undone. */
export const UNDO_FOLDER = "undo";
const DEFAULT_CAP_MIB = 2048;

export const storeCapBytes = () => (Number(process.env.COUNTERFOIL_STORE_MIB) || DEFAULT_CAP_MIB) * 1024 * 1024;

export const contentName = ({ digest, size }: Entry) => `${digest}-${size}`;
export const sizeInName = (name: string) => Number(name.split("-")[1]) || 0;
export const contentPath = (name: string) => userFolderPath("state", "content", name.slice(0, 2), name);
export const holds = (entry: Entry) => entry.digest !== null && existsSync(contentPath(contentName(entry)));

export function storedNames(): string[] {
  const folder = userFolderPath("state", "content");
  return existsSync(folder) ? readdirSync(folder).flatMap((prefix) => readdirSync(join(folder, prefix))) : [];
}

/** Copies a file's bytes, or a link's target, into the store. False if that fails or they are not the entry's. */
export function put(location: string | Buffer, entry: Entry): boolean {
  const name = contentName(entry);
  const draft = `${contentPath(name)}.${process.pid}`;
  try {
    ensureUserFolder("state", "content", name.slice(0, 2));
    if (entry.type === "symlink") writeFileSync(draft, readlinkSync(location, "buffer"));
    else copyFileSync(location, draft, constants.COPYFILE_FICLONE);
    chmodSync(draft, 0o600);
    if (readEntry(draft)?.digest !== entry.digest) return false;
    renameSync(draft, contentPath(name));
    return true;
  } catch {
    return false;
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}

/** Where the entry's bytes are, if the store has them undamaged. */
export function verifiedPath(entry: Entry): string | undefined {
  const path = contentPath(contentName(entry));
  return entry.digest !== null && readEntry(path)?.digest === entry.digest ? path : undefined;
}
