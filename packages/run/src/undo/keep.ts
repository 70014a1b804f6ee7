import { accessSync, constants, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { couldNot, ensureUserFolder, type Finding } from "@counterfoil/core/internal";
import type { UndoRecord } from "@counterfoil/receipts/internal";
import {
  type Change,
  type Entry,
  type Snapshot,
  type SnapshotDiff,
  snapshotFiles,
  snapshotFolders,
} from "@counterfoil/snapshot/internal";
import { keepBelongings } from "./belongings.js";
import { locate, rawPath } from "./paths.js";
import { contentName, contentPath, holds, put, sizeInName, storeCapBytes, storedNames, UNDO_FOLDER } from "./store.js";

type Source = { location: string | Buffer; entry: Entry };

/** Keeps whatever content of the snapshot the store lacks, tool caches aside. */
export function keepFiles(snapshot: Snapshot, onProgress?: (done: number, total: number) => void): void {
  // Work that was meant to be undoable must not start without a store.
  for (const name of [UNDO_FOLDER, "content"]) {
    const folder = ensureUserFolder("state", name);
    try {
      accessSync(folder, constants.W_OK);
    } catch (error) {
      throw couldNot(`keep undo data in ${folder}`, error);
    }
  }
  const files = [...snapshotFiles(snapshot)].filter(({ inCache }) => !inCache);
  const locations = [...snapshotFolders(snapshot), ...files.map(({ location }) => location)];
  keepBelongings(snapshot.root, snapshot.digest, locations);
  keep(files, onProgress);
}

/** Nothing is pushed out to make room: at the cap, the largest files go unkept. */
function keep(sources: Source[], onProgress?: (done: number, total: number) => void): void {
  const stored = new Set(storedNames());
  let room = [...stored].reduce((left, name) => left - sizeInName(name), storeCapBytes());
  const missing = sources.filter(({ entry }) => entry.digest !== null && !stored.has(contentName(entry)));
  missing.sort((a, b) => a.entry.size - b.entry.size);
  for (const [index, { location, entry }] of missing.entries()) {
    if (entry.size <= room && !stored.has(contentName(entry)) && put(location, entry)) {
      stored.add(contentName(entry));
      room -= entry.size;
    }
    onProgress?.(index + 1, missing.length);
  }
}

export function notKeptFindings(changes: Change[]): Finding[] {
  return changes.flatMap(({ path, from = path, kind, before }): Finding[] => {
    if (!before || kind === "mode_changed" || before.type === "directory" || holds(before)) return [];
    const message = `the earlier content of ${from} was not kept, so undo cannot put it back`;
    return [{ code: "not_kept", severity: "warning", path: from, message }];
  });
}

/** Keeps the later bytes too, for `diff`, and what `undo` needs beyond the receipt. */
export function keepOutcome(
  receiptDigest: string,
  root: string,
  { changes, folders }: SnapshotDiff,
  redact: string[],
): void {
  const side = (which: "before" | "after") =>
    folders.flatMap(({ path, path_base64, [which]: entry }) =>
      entry ? [{ path, path_base64, mode: entry.mode }] : [],
    );
  const record: UndoRecord = {
    schema_version: "counterfoil.undo.v1",
    root,
    redact,
    folders_added: side("after"),
    folders_removed: side("before"),
  };
  try {
    const file = join(ensureUserFolder("state", UNDO_FOLDER), `${receiptDigest}.json`);
    writeFileSync(file, JSON.stringify(record), { mode: 0o600 });
    keep(
      changes.flatMap(({ path, path_base64, after }) =>
        after ? [{ location: locate(root, rawPath(path, path_base64)), entry: after }] : [],
      ),
    );
    // Pruning goes by these times.
    const now = new Date();
    for (const entry of changes.flatMap(({ before, after }) => [before, after])) {
      if (entry && holds(entry)) utimesSync(contentPath(contentName(entry)), now, now);
    }
  } catch (error) {
    throw couldNot("keep the undo data (the receipt itself was written)", error);
  }
}
