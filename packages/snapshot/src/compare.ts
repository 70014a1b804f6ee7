import { type Entry, entryAt, entryOf } from "./entries.js";
import {
  CTIME,
  type Folder,
  INODE,
  MTIME,
  namesOf,
  type Snapshot,
  STAT_FIELDS,
  sameFiles,
  UNREADABLE,
} from "./model.js";
import { childPath, parentPath } from "./names.js";

/** One path that differs, before anything is decided about it. */
export interface Difference {
  path: string;
  kind: "added" | "removed" | "modified" | "mode_changed" | "same_bytes";
  before: Entry | null;
  after: Entry | null;
}

export function* compare(before: Snapshot, after: Snapshot): Generator<Difference> {
  for (const { path, earlier, later } of folderPairs(before, after)) {
    yield* compareFolder(path, earlier, later);
    if (earlier?.readable === false || later?.readable === false) continue;
    if (earlier && later && sameFiles(earlier, before.table, later, after.table)) continue;

    const [earlierRows, laterRows] = [rowsByName(earlier), rowsByName(later)];
    for (const name of new Set([...earlierRows.keys(), ...laterRows.keys()])) {
      const difference = compareFile(before, earlierRows.get(name), after, laterRows.get(name));
      if (difference) yield { path: childPath(path, name), ...difference };
    }
  }
}

/** Each folder with its two states. What one side did not look into is left out: it was neither added nor removed. */
export function* folderPairs(before: Snapshot, after: Snapshot) {
  const [hiddenBefore, hiddenAfter] = [hiddenIn(before), hiddenIn(after)];
  for (const path of new Set([...before.folders.keys(), ...after.folders.keys()])) {
    const [earlier, later] = [before.folders.get(path), after.folders.get(path)];
    if ((earlier || !hiddenBefore(path)) && (later || !hiddenAfter(path))) yield { path, earlier, later };
  }
}

function hiddenIn({ folders, skipped }: Snapshot): (path: string) => boolean {
  const skippedPaths = new Set(skipped.map(({ path }) => path));
  return (path) => {
    let nearest = path;
    for (; nearest !== "" && !folders.has(nearest); nearest = parentPath(nearest)) {
      if (skippedPaths.has(nearest)) return true;
    }
    return folders.get(nearest)?.readable === false;
  };
}

/** A folder that comes or goes shows in its files, unless it has none that we can see. */
function* compareFolder(path: string, earlier?: Folder, later?: Folder): Generator<Difference> {
  const [before, after] = [earlier ? entryOf(earlier.mode) : null, later ? entryOf(later.mode) : null];
  if (earlier && later) {
    const movedUnseen = !(earlier.readable && later.readable) && earlier.stamp[0] !== later.stamp[0];
    if (earlier.mode !== later.mode) yield { path, kind: "mode_changed", before, after };
    else if (movedUnseen) yield { path, kind: "modified", before, after };
    return;
  }
  const only = earlier ?? later;
  if (only?.count === 0 && only.subfolders.length === 0)
    yield { path, kind: later ? "added" : "removed", before, after };
}

function rowsByName(folder: Folder | undefined): Map<string, number> {
  return new Map(folder ? namesOf(folder).map((name, index) => [name, folder.first + index]) : []);
}

function compareFile(
  earlier: Snapshot,
  earlierRow: number | undefined,
  later: Snapshot,
  laterRow: number | undefined,
): Omit<Difference, "path"> | undefined {
  const before = earlierRow === undefined ? null : entryAt(earlier.table, earlierRow);
  const after = laterRow === undefined ? null : entryAt(later.table, laterRow);
  if (!before || !after || earlierRow === undefined || laterRow === undefined) {
    return before || after ? { kind: after ? "added" : "removed", before, after } : undefined;
  }
  const moved = (field: number) =>
    earlier.table.stats[earlierRow * STAT_FIELDS + field] !== later.table.stats[laterRow * STAT_FIELDS + field];
  const rewritten = moved(MTIME) || moved(INODE);
  // With no bytes to compare, a write that the metadata shows cannot be called harmless.
  const unread = earlier.table.states[earlierRow] === UNREADABLE || later.table.states[laterRow] === UNREADABLE;
  const differs = unread ? rewritten || (moved(CTIME) && before.mode === after.mode) : before.digest !== after.digest;
  if (differs || before.type !== after.type || before.size !== after.size) return { kind: "modified", before, after };
  if (before.mode !== after.mode) return { kind: "mode_changed", before, after };
  return rewritten && after.digest !== null ? { kind: "same_bytes", before, after } : undefined;
}
