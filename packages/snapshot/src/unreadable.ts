import { accessSync, constants, lstatSync } from "node:fs";
import { namesOf, type Snapshot, UNREADABLE } from "./model.js";
import { childPath, onDisk, parentPath } from "./names.js";

export function unreadablePaths({ folders, table }: Snapshot): string[] {
  const anyFile = table.states.includes(UNREADABLE);
  return [...folders.values()].flatMap((folder) => {
    if (!folder.readable) return [folder.path];
    const names = anyFile
      ? namesOf(folder).filter((_, index) => table.states[folder.first + index] === UNREADABLE)
      : [];
    return names.map((name) => childPath(folder.path, name));
  });
}

/**
 * The folders in which something may have changed unseen. One that cannot be entered is not among them while its
 * metadata stands still, since to get in, the work would have had to change its mode. An unreadable file shows a
 * write in its own metadata.
 */
export function foldersInDoubt(before: Snapshot, after: Snapshot): string[] {
  const onDiskNow = (path: string) => onDisk(`${after.root}/${path}`);
  const places = [before, after].flatMap((snapshot) =>
    unreadablePaths(snapshot).flatMap((path) => {
      const isFolder = snapshot.folders.has(path);
      if (!isFolder && (snapshot === before || succeeds(() => lstatSync(onDiskNow(path))))) return [];
      // If even its metadata cannot be read, the parent folder or the path's length is the cause.
      return snapshot.folders.get(path)?.mode ? path : parentPath(path);
    }),
  );
  return [...new Set(places)].filter((path) => {
    const [earlier, later] = [before.folders.get(path), after.folders.get(path)];
    if (!earlier || !later || String(earlier.stamp) !== String(later.stamp)) return true;
    return succeeds(() => accessSync(onDiskNow(path), constants.X_OK));
  });
}

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
