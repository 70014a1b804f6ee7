import { lstatSync } from "node:fs";
import { contentDigest } from "./content.js";
import {
  asBuffer,
  CTIME,
  DIGEST_BYTES,
  GONE,
  INODE,
  KNOWN,
  MODE,
  MTIME,
  namesOf,
  SIZE,
  STAT_FIELDS,
  type Table,
  UNREADABLE,
} from "./model.js";
import { onDisk } from "./names.js";
import { hadSettled } from "./trust.js";

/** A thread claims rows in chunks. In a big tree they are longer, so that two threads seldom share a folder. */
const [MIN_CHUNK_ROWS, CHUNKS] = [64, 256];
/** Opening a file costs about as much as reading this many more of its bytes. */
const OPENING_KIB = 8;
const NO_DIGEST = "\0".repeat(DIGEST_BYTES);
const IF_PRESENT = { throwIfNoEntry: false } as const;

/** The slots of `ScanJob.counters`. */
export const [NEXT_ROW, ROWS_DONE, KIB_READ] = [0, 1, 2];

export interface ScanJob {
  /** Each `prefix` goes before a name to make its path. */
  folders: { prefix: string; names: string; first: number; count: number }[];
  table: Table;
  /** For each row, how many names its file has, where that is more than one. */
  links: Uint16Array;
  /** When the rows that the table already holds were taken. */
  knownAtMs: number;
  counters: Uint32Array;
}

/** Brings rows up to date, claiming a chunk at a time until none is left. Several threads may run one job. */
export function scan(job: ScanJob): void {
  Array.from(scanChunks(job));
}

/** The same, with a pause after each chunk. */
export function* scanChunks(job: ScanJob): Generator<void> {
  const { folders, table, counters } = job;
  const digests = asBuffer(table.digests);
  const total = table.states.length;
  let index = -1;
  let folder = { prefix: "", names: "", first: 0, count: 0 };
  let names: string[] | undefined;
  const chunkRows = Math.max(MIN_CHUNK_ROWS, Math.floor(total / CHUNKS));
  let isText = true;
  for (;;) {
    const start = Atomics.add(counters, NEXT_ROW, chunkRows);
    if (start >= total) return;
    const end = Math.min(total, start + chunkRows);
    let kibRead = 0;
    for (let row = start; row < end; row++) {
      for (; row >= folder.first + folder.count; names = undefined) folder = folders[++index] ?? folder;
      if (!names) [names, isText] = [namesOf(folder), folder.prefix.isWellFormed() && folder.names.isWellFormed()];
      const path = folder.prefix + names[row - folder.first];
      kibRead += refresh(isText ? path : onDisk(path), job, digests, row);
    }
    Atomics.add(counters, KIB_READ, kibRead);
    Atomics.add(counters, ROWS_DONE, end - start);
    yield;
  }
}

/** Returns what it cost, in KiB read. */
function refresh(path: string | Buffer, { table, links, knownAtMs }: ScanJob, digests: Buffer, row: number): number {
  const { stats, states } = table;
  const at = row * STAT_FIELDS;
  try {
    const now = lstatSync(path, IF_PRESENT);
    if (!now) {
      states[row] = GONE;
      return 0;
    }
    if (now.nlink > 1 && now.isFile()) links[row] = now.nlink;
    const unmoved =
      stats[at + CTIME] === now.ctimeMs &&
      stats[at + MTIME] === now.mtimeMs &&
      stats[at + SIZE] === now.size &&
      stats[at + INODE] === now.ino &&
      stats[at + MODE] === now.mode;
    if (unmoved && states[row] === KNOWN && hadSettled(now.ctimeMs, knownAtMs)) return 0;

    stats[at + CTIME] = now.ctimeMs;
    stats[at + MTIME] = now.mtimeMs;
    stats[at + SIZE] = now.size;
    stats[at + INODE] = now.ino;
    stats[at + MODE] = now.mode;
    // Copying the bytes here costs less than a call that decodes hex.
    const digest = contentDigest(path, now, "binary") ?? NO_DIGEST;
    for (let byte = 0; byte < DIGEST_BYTES; byte++) digests[row * DIGEST_BYTES + byte] = digest.charCodeAt(byte);
    // A folder that took a file's place after the walk has not been looked into.
    states[row] = now.isDirectory() ? UNREADABLE : KNOWN;
    return OPENING_KIB + Math.floor(now.size / 1024);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EMFILE" || code === "ENFILE" || code === "ENOMEM") throw error;
    states[row] = code === "ENOENT" || code === "ENOTDIR" ? GONE : UNREADABLE;
    digests.fill(0, row * DIGEST_BYTES, (row + 1) * DIGEST_BYTES);
    return 0;
  }
}
