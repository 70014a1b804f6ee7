import { compare, type Difference, folderPairs } from "./compare.js";
import { type Entry, entryOf } from "./entries.js";
import type { Snapshot, Unseen } from "./model.js";
import { baseName, parentPath, publicPath, sortByBytes } from "./names.js";
import { pairRenames } from "./renames.js";
import { foldersInDoubt, unreadablePaths } from "./unreadable.js";

/** Past this many of one reason, the rest are counted under ".". */
const MAX_NOTED_PER_REASON = 1000;

export interface Change {
  path: string;
  /** The exact bytes, when they are not UTF-8. */
  path_base64?: string;
  kind: "added" | "removed" | "modified" | "renamed" | "mode_changed";
  from?: string;
  from_base64?: string;
  before: Entry | null;
  after: Entry | null;
}

export interface Noted {
  path: string;
  path_base64?: string;
  reason: "git_config" | "empty_folder" | "same_bytes" | "pycache" | "ignored" | "tool_cache";
  /** How many changed paths this stands for. */
  count: number;
}

export interface DiffOptions {
  /** Paths whose changes are only noted. */
  ignore?: (path: string) => boolean;
  /** Makes a change of what would only be noted. */
  insist?: (path: string, reason: Noted["reason"]) => boolean;
}

export interface SnapshotDiff {
  changes: Change[];
  /** The folders that came or went, outside caches. They are not judged: their files are. */
  folders: Change[];
  noted: Noted[];
  unseen: Unseen[];
  /** The folders that could not be read, and in which something may have changed. */
  doubted: { path: string; inCache: boolean }[];
  /** Folders that did not exist before, and whose content is therefore taken on trust: tagged caches, skipped names. */
  newCaches: string[];
  newSkipped: string[];
}

/** Sorts what differs into changes, which are to be judged, and ordinary side effects, which are only noted. */
export function diffSnapshots(before: Snapshot, after: Snapshot, options: DiffOptions = {}): SnapshotDiff {
  const judged: Difference[] = [];
  const noted = new Map<string, Noted>();
  const listed = new Map<string, number>();
  const newCaches = new Set<string>();
  for (const difference of sortByBytes([...compare(before, after)], ({ path }) => path)) {
    const excuse = excuseFor(difference, before, after, options);
    if (!excuse || options.insist?.(publicPath(difference.path).path, excuse.reason)) {
      judged.push(difference);
      continue;
    }
    const { reason, at } = excuse;
    if (reason === "tool_cache" && !before.folders.has(at)) newCaches.add(publicPath(at).path);
    const count = listed.get(reason) ?? 0;
    const path = noted.has(`${reason} ${at}`) || count < MAX_NOTED_PER_REASON ? at : "";
    const note = noted.get(`${reason} ${path}`) ?? { ...publicPath(path), reason, count: 0 };
    if (note.count++ === 0) listed.set(reason, count + 1);
    noted.set(`${reason} ${path}`, note);
  }
  const earlierSkipped = new Set(before.skipped.map(({ path }) => path));
  const newSkipped = after.skipped.filter(
    ({ path, reason }) => reason === "skipped_folder" && !earlierSkipped.has(path),
  );
  return {
    changes: toChanges(judged),
    folders: folderChanges(before, after),
    noted: [...noted.values()],
    unseen: unseenIn([before, after]),
    doubted: foldersInDoubt(before, after).map((path) => ({
      path: publicPath(path).path,
      inCache: enclosingCache(path, before, after) !== undefined,
    })),
    newCaches: [...newCaches],
    newSkipped: newSkipped.map(({ path }) => path),
  };
}

function excuseFor(
  { path, kind, before: earlier, after: later }: Difference,
  before: Snapshot,
  after: Snapshot,
  { ignore }: DiffOptions,
): { reason: Noted["reason"]; at: string } | undefined {
  const isFolder = (earlier ?? later)?.type === "directory" && (later ?? earlier)?.type === "directory";
  const cache = enclosingCache(isFolder ? path : parentPath(path), before, after);
  if (cache !== undefined) return { reason: baseName(cache) === "__pycache__" ? "pycache" : "tool_cache", at: cache };
  if (kind === "same_bytes") return { reason: "same_bytes", at: path };
  if (`/${path}`.endsWith("/.git/config")) return { reason: "git_config", at: path };
  if (ignore?.(publicPath(path).path)) return { reason: "ignored", at: path };
  const lone = isFolder && !(earlier && later) ? (earlier ? before : after).folders.get(path) : undefined;
  return lone?.readable ? { reason: "empty_folder", at: path } : undefined;
}

/** The outermost cache around a folder. Tagging a folder that was already there does not make it one. */
function enclosingCache(folder: string, before: Snapshot, after: Snapshot): string | undefined {
  let cache: string | undefined;
  for (let path = folder; path !== ""; path = parentPath(path)) {
    const name = baseName(path);
    if (name === ".git") cache = undefined;
    else if (name === "__pycache__" || (before.folders.get(path) ?? after.folders.get(path))?.hasCacheTag) cache = path;
  }
  return cache;
}

function toChanges(sorted: Difference[]): Change[] {
  const sources = pairRenames(sorted);
  const renamedAway = new Set(sources.values());
  return sorted
    .filter((difference) => !renamedAway.has(difference))
    .map((difference) => {
      const { path, kind, before, after } = difference;
      const source = sources.get(difference);
      if (!source) return { ...publicPath(path), kind: kind === "same_bytes" ? "modified" : kind, before, after };
      const { path: from, path_base64: from_base64 } = publicPath(source.path);
      const origin = { from, ...(from_base64 && { from_base64 }) };
      return { ...publicPath(path), kind: "renamed", ...origin, before: source.before, after };
    });
}

function folderChanges(before: Snapshot, after: Snapshot): Change[] {
  const lone = [...folderPairs(before, after)].filter(
    ({ path, earlier, later }) => !(earlier && later) && enclosingCache(path, before, after) === undefined,
  );
  return sortByBytes(lone, ({ path }) => path).map(({ path, earlier, later }) => ({
    ...publicPath(path),
    kind: later ? "added" : "removed",
    before: earlier ? entryOf(earlier.mode) : null,
    after: later ? entryOf(later.mode) : null,
  }));
}

function unseenIn(snapshots: Snapshot[]): Unseen[] {
  const all = snapshots.flatMap((snapshot) => [
    ...snapshot.skipped,
    ...unreadablePaths(snapshot).map((path) => ({ ...publicPath(path), reason: "unreadable" })),
  ]);
  const distinct = new Map(all.map((each) => [each.path_base64 ?? each.path, each]));
  return sortByBytes([...distinct.values()], ({ path }) => path);
}
