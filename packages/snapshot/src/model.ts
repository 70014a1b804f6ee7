/** The state of a folder at one time. */
export interface Snapshot {
  /** The folder's real path. */
  readonly root: string;
  /** The tree digest, which names the source. */
  readonly digest: string;
  /** Whether every file was read, rather than only those whose metadata had moved. */
  readonly rehashed: boolean;
  readonly takenAtMs: number;
  /** By path, which is "" for the root. */
  readonly folders: Map<string, Folder>;
  readonly skipped: Unseen[];
  /** The files that also have a name out of sight. The first release's baselines lack this. */
  readonly linkedOut?: string[];
  readonly table: Table;
}

export interface Unseen {
  path: string;
  path_base64?: string;
  reason: string;
}

/** The paths of the folders that were not looked into, such as each `node_modules`. */
export const skippedFolders = ({ skipped }: Snapshot): string[] => skipped.map(({ path }) => path);

export interface Folder {
  path: string;
  mode: number;
  /** The folder's own mtime, ctime and inode. While they stand still, so does its list of names. */
  stamp: [mtimeMs: number, ctimeMs: number, inode: number];
  readable: boolean;
  /** All that is not a folder, in byte order, joined by "/". One string weighs far less than many. */
  names: string;
  subfolders: string[];
  /** Its files are the table's rows from `first`, in the order of `names`. */
  first: number;
  count: number;
  hasCacheTag: boolean;
  /** Identifies the ignore rules that hold here. Null if the folder is no part of the source. */
  sourceKey: string | null;
  /** The digest of its own source files, or null if it has none. */
  sourceDigest: string | null;
}

/** One row per file, in shared memory, so that several threads can fill it. */
export interface Table {
  stats: Float64Array;
  digests: Int32Array;
  states: Uint8Array;
}

export const [SIZE, MTIME, CTIME, INODE, MODE, STAT_FIELDS] = [0, 1, 2, 3, 4, 5];
export const DIGEST_BYTES = 32;
const DIGEST_WORDS = DIGEST_BYTES / Int32Array.BYTES_PER_ELEMENT;
export const ROW_BYTES = STAT_FIELDS * Float64Array.BYTES_PER_ELEMENT + DIGEST_BYTES + 1;

/** A row's state, which is 0 at first. `KNOWN` before a scan means that the digest holds if the metadata still does. */
export const [KNOWN, UNREADABLE, GONE] = [1, 2, 3];

export function tableOver(buffer: ArrayBufferLike, offset: number, rows: number): Table {
  const stats = new Float64Array(buffer, offset, rows * STAT_FIELDS);
  const digests = new Int32Array(buffer, offset + stats.byteLength, rows * DIGEST_WORDS);
  return { stats, digests, states: new Uint8Array(buffer, digests.byteOffset + digests.byteLength, rows) };
}

export function asBuffer({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

export function namesOf({ names }: Pick<Folder, "names">): string[] {
  return names === "" ? [] : names.split("/");
}

/** The rows of `count` files from `first`, as views. */
export function sliceRows({ stats, digests, states }: Table, first: number, count: number): Table {
  return {
    stats: stats.subarray(first * STAT_FIELDS, (first + count) * STAT_FIELDS),
    digests: digests.subarray(first * DIGEST_WORDS, (first + count) * DIGEST_WORDS),
    states: states.subarray(first, first + count),
  };
}

/** Whether two folders hold the same names with the same metadata and content. */
export function sameFiles(a: Folder, aTable: Table, b: Folder, bTable: Table): boolean {
  const same = (column: keyof Table, width: number) =>
    sameRun(aTable[column], a.first * width, bTable[column], b.first * width, a.count * width);
  return a.names === b.names && same("stats", STAT_FIELDS) && same("digests", DIGEST_WORDS) && same("states", 1);
}

/** For short runs, a loop costs less than making two views to compare. */
function sameRun(a: Table[keyof Table], aAt: number, b: Table[keyof Table], bAt: number, length: number): boolean {
  for (let index = 0; index < length; index++) if (a[aAt + index] !== b[bAt + index]) return false;
  return true;
}
