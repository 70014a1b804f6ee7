import { accessSync, constants, realpathSync, statSync } from "node:fs";
import {
  CounterfoilError,
  couldNot,
  metadataCanMislead,
  realLocation,
  relativeInside,
  userFolderPath,
} from "@counterfoil/core/internal";
import { readCache, writeCache } from "./cache.js";
import { carryOver } from "./carry-over.js";
import { linkedOutOfSight } from "./hard-links.js";
import type { Snapshot } from "./model.js";
import { digestTree } from "./tree-digest.js";
import { walk } from "./walk.js";
import { scanInParallel } from "./workers.js";

/** Writing the cache costs about as much as reading this much, so a smaller saving is not worth it. */
const [CACHE_KIB, CACHE_KIB_PER_ROW] = [256, 0.1];

export interface SnapshotOptions {
  /** Names to look into after all: `node_modules`, `.venv` or `.git`. */
  watch?: readonly string[];
  /** The receipts folder, absolute or relative to the current directory. It is not looked into. */
  receiptsFolder?: string;
  /** An earlier snapshot of the same folder. Files whose metadata has not moved since are not read again. */
  previous?: Snapshot;
  /** Without `previous`, uses and renews the one kept in the user's cache folder. */
  cache?: boolean;
  /** Reads every file. This is the rule on tmpfs and FAT, where metadata can stand still through a write. */
  rehash?: boolean;
  onProgress?: (filesDone: number, files: number) => void;
}

/** Throws `file_not_found`, `not_a_folder` or `permission_denied` if `dir` itself cannot be read. */
export function takeSnapshot(dir: string, options: SnapshotOptions = {}): Promise<Snapshot> {
  return take(dir, options, false);
}

interface DigestOptions extends Pick<SnapshotOptions, "receiptsFolder" | "cache"> {
  /** Leaves out the files whose names it picks, as if they were absent. */
  omit?: (name: string) => boolean;
}

/** The digest that names a folder's source. Without `cache`, every source file is read. */
export async function treeDigest(dir: string, { receiptsFolder, omit, cache = false }: DigestOptions = {}) {
  return (await take(dir, { receiptsFolder, omit, cache: cache && !omit, rehash: !cache || Boolean(omit) }, true))
    .digest;
}

async function take(dir: string, options: SnapshotOptions & DigestOptions, sourceOnly: boolean): Promise<Snapshot> {
  const root = readableFolder(dir);
  const takenAtMs = Date.now();
  const rehashed = options.rehash === true || metadataCanMislead(root);
  const usesCache = options.cache === true && !options.previous;
  const previous = rehashed ? undefined : usesCache ? readCache(root, sourceOnly) : options.previous;

  const found = walk(root, { watch: options.watch ?? [], skip: ownFolders(root, options), previous, sourceOnly });
  const table = carryOver(found, previous);
  const links = new Uint16Array(new SharedArrayBuffer(found.rows * Uint16Array.BYTES_PER_ELEMENT));
  const scanFrom = (base: string) => {
    const folders = Array.from(found.folders.values(), ({ path, names, first, count }) => {
      return { prefix: path === "" ? base : `${base}${path}/`, names, first, count };
    });
    return scanInParallel(
      { folders, table, links, knownAtMs: previous?.takenAtMs ?? 0 },
      { onProgress: options.onProgress, sharesThread: sourceOnly },
    );
  };
  // The kernel resolves a short path sooner. Other code may change directory while we wait for a worker, though.
  const isHere = !sourceOnly && isCurrentDirectory(root);
  const kibRead = await scanFrom(isHere ? "" : `${root}/`);
  if (isHere && !isCurrentDirectory(root)) await scanFrom(`${root}/`);
  const digest = digestTree(found, table, previous, options.omit);

  const { folders, skipped } = found;
  const linkedOut = linkedOutOfSight(folders, table, links);
  const snapshot = { root, digest, rehashed, takenAtMs, folders, skipped, linkedOut, table };
  if (usesCache && (!previous || kibRead > CACHE_KIB + found.rows * CACHE_KIB_PER_ROW))
    writeCache(snapshot, sourceOnly);
  return snapshot;
}

function readableFolder(dir: string): string {
  try {
    const root = realpathSync.native(dir);
    if (!statSync(root).isDirectory()) throw new CounterfoilError("not_a_folder", `${dir} is not a folder`);
    accessSync(root, constants.R_OK | constants.X_OK);
    return root;
  } catch (error) {
    throw couldNot(`read the folder ${dir}`, error);
  }
}

function isCurrentDirectory(root: string): boolean {
  try {
    const [here, there] = [statSync(".", { bigint: true }), statSync(root, { bigint: true })];
    return here.ino === there.ino && here.dev === there.dev;
  } catch {
    return false;
  }
}

/** What we write ourselves must not be blamed on the work. */
function ownFolders(root: string, { receiptsFolder }: SnapshotOptions): Map<string, string> {
  const skip = new Map<string, string>();
  const add = (folder: string, reason: string) => {
    // By name first, so that work which swaps the folder for a link does not hide the link's target.
    const inside = relativeInside(root, folder) ?? relativeInside(root, realLocation(folder));
    if (inside !== undefined) skip.set(inside, reason);
  };
  for (const kind of ["cache", "state"] as const) {
    try {
      add(userFolderPath(kind), "counterfoil_folder");
    } catch {
      // We cannot reach it, so we will not write to it.
    }
  }
  if (receiptsFolder !== undefined) add(receiptsFolder, "receipts_folder");
  return skip;
}
