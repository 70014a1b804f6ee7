import { lstatSync } from "node:fs";
import type { Finding } from "@counterfoil/core";
import { type Folder, INODE, namesOf, type Snapshot, STAT_FIELDS, type Table } from "./model.js";
import { childPath, publicPath } from "./names.js";

const MAX_NAMED = 20;

interface Named {
  path: string;
  kind?: string;
  path_base64?: string;
}

/** The files that have more names than the snapshot holds. */
export function linkedOutOfSight(folders: Map<string, Folder>, { stats }: Table, links: Uint16Array): string[] {
  const byInode = new Map<number | undefined, { paths: string[]; names: number }>();
  for (const folder of folders.values()) {
    let names: string[] | undefined;
    for (let row = folder.first; row < folder.first + folder.count; row++) {
      if (!links[row]) continue;
      names ??= namesOf(folder);
      const inode = stats[row * STAT_FIELDS + INODE];
      const file = byInode.get(inode) ?? { paths: [], names: links[row] ?? 0 };
      file.paths.push(publicPath(childPath(folder.path, names[row - folder.first] ?? "")).path);
      byInode.set(inode, file);
    }
  }
  return [...byInode.values()].flatMap(({ paths, names }) => (paths.length < names ? paths : []));
}

/**
 * Warns of each changed file that has more names than are among `changed`: the write reached those too.
 * Given the snapshot from `before`, also of one that had such names and has been removed or replaced.
 */
export function hardLinkFindings(root: string, changed: readonly Named[], before?: Snapshot): Finding[] {
  const wasLinked = new Set(before?.linkedOut);
  const warnings: [path: string, message: string][] = [];
  const byInode = new Map<string, { path: string; others: number }>();
  for (const { path, path_base64, kind } of new Map(
    changed.map((each) => [each.path_base64 ?? each.path, each]),
  ).values()) {
    const name = path_base64 ? Buffer.from(path_base64, "base64") : Buffer.from(path);
    const stats = statsOf(Buffer.concat([Buffer.from(`${root}/`), name]));
    if (!stats?.isFile() || stats.nlink < 2) {
      const message =
        "was a hard link, so any write before it was removed or replaced also changed a file that was not seen";
      if (wasLinked.has(path) && kind !== "mode_changed") warnings.push([path, message]);
      continue;
    }
    const key = `${stats.dev} ${stats.ino}`;
    const known = byInode.get(key) ?? { path, others: stats.nlink };
    byInode.set(key, { ...known, others: known.others - 1 });
  }
  for (const { path, others } of byInode.values()) {
    const message = `is a hard link, so a write to it also changed ${others} other file(s), which were not seen`;
    if (others > 0) warnings.push([path, message]);
  }
  return warnings.slice(0, MAX_NAMED).map(([path, message]) => ({
    code: "hard_link_changed",
    severity: "warning",
    path,
    message: `${path} ${message}`,
  }));
}

function statsOf(path: Buffer) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
