import { constants, lstatSync } from "node:fs";
import { errorCode } from "@counterfoil/core/internal";
import { contentDigest } from "./content.js";
import {
  asBuffer,
  DIGEST_BYTES,
  GONE,
  KNOWN,
  MODE,
  namesOf,
  SIZE,
  type Snapshot,
  STAT_FIELDS,
  type Table,
} from "./model.js";
import { childPath, onDisk } from "./names.js";

/** What stands at a path. */
export interface Entry {
  type: "file" | "symlink" | "directory" | "fifo" | "socket" | "device" | "unknown";
  /** Hex SHA-256 of a file's bytes or a link's target. Null for other types, and for what could not be read. */
  digest: string | null;
  size: number;
  /** The permission bits in octal, such as `0644`. */
  mode: string;
}

const TYPES: Record<number, Entry["type"]> = {
  [constants.S_IFREG]: "file",
  [constants.S_IFLNK]: "symlink",
  [constants.S_IFDIR]: "directory",
  [constants.S_IFIFO]: "fifo",
  [constants.S_IFSOCK]: "socket",
  [constants.S_IFCHR]: "device",
  [constants.S_IFBLK]: "device",
};

export function entryOf(mode: number, size = 0, digest: string | null = null): Entry {
  const type = TYPES[mode & constants.S_IFMT] ?? "unknown";
  const hasContent = type === "file" || type === "symlink";
  const permissions = (mode & 0o7777).toString(8).padStart(4, "0");
  return { type, digest: hasContent ? digest : null, size: hasContent ? size : 0, mode: permissions };
}

export function entryAt({ stats, digests, states }: Table, row: number): Entry | null {
  if (states[row] === GONE) return null;
  const digest = asBuffer(digests).toString("hex", row * DIGEST_BYTES, (row + 1) * DIGEST_BYTES);
  const at = row * STAT_FIELDS;
  return entryOf(stats[at + MODE] ?? 0, stats[at + SIZE], states[row] === KNOWN ? digest : null);
}

/** What stands at one path now, or null if nothing does. A link is not followed. */
export function readEntry(path: string | Buffer): Entry | null {
  try {
    const stats = lstatSync(path);
    return entryOf(stats.mode, stats.size, contentDigest(path, stats, "hex"));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return null;
    throw error;
  }
}

/** All that is not a folder, with its absolute path. `inCache` marks what lies in a tool's cache. */
export function* snapshotFiles(
  snapshot: Snapshot,
): Generator<{ location: string | Buffer; entry: Entry; inCache: boolean }> {
  const caches = new Set<string>();
  for (const folder of snapshot.folders.values()) {
    const inCache = folder.hasCacheTag || caches.has(folder.path);
    if (inCache) for (const name of folder.subfolders) caches.add(childPath(folder.path, name));
    for (const [index, name] of namesOf(folder).entries()) {
      const entry = entryAt(snapshot.table, folder.first + index);
      if (entry) yield { location: onDisk(`${snapshot.root}/${childPath(folder.path, name)}`), entry, inCache };
    }
  }
}

/** The absolute path of each folder. The root's ends in a slash. */
export const snapshotFolders = ({ root, folders }: Snapshot): (string | Buffer)[] =>
  Array.from(folders.keys(), (path) => onDisk(`${root}/${path}`));
