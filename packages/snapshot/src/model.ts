/** The state of a folder at one time. */
export interface Snapshot {
  /** The folder's real path. */
  readonly root: string;
  /** The tree digest, which names the source. */
  readonly digest: string;
  /** Whether every file was read, rather than only those whose metadata had moved. */
  readonly rehashed: boolean;
  /** @internal */
  readonly takenAtMs: number;
  /** @internal By path, which is "" for the root. */
  readonly folders: Map<string, Folder>;
  /** @internal */
  readonly skipped: Unseen[];
  /** @internal */
  readonly table: Table;
}

export interface Unseen {
  path: string;
  path_base64?: string;
  reason: string;
}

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
  digests: Uint8Array;
  states: Uint8Array;
}

export const [SIZE, MTIME, CTIME, INODE, MODE, STAT_FIELDS] = [0, 1, 2, 3, 4, 5];
export const DIGEST_BYTES = 32;
export const ROW_BYTES = STAT_FIELDS * Float64Array.BYTES_PER_ELEMENT + DIGEST_BYTES + 1;

/** A row's state. `KNOWN` before a scan means that the digest holds if the metadata still does. */
export const [UNKNOWN, KNOWN, UNREADABLE, GONE] = [0, 1, 2, 3];

export function tableOver(buffer: ArrayBufferLike, offset: number, rows: number): Table {
  const stats = new Float64Array(buffer, offset, rows * STAT_FIELDS);
  const digests = new Uint8Array(buffer, offset + stats.byteLength, rows * DIGEST_BYTES);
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
    digests: digests.subarray(first * DIGEST_BYTES, (first + count) * DIGEST_BYTES),
    states: states.subarray(first, first + count),
  };
}

/** Whether two folders hold the same names with the same metadata and content. */
export function sameFiles(a: Folder, aTable: Table, b: Folder, bTable: Table): boolean {
  if (a.names !== b.names) return false;
  const [left, right] = [sliceRows(aTable, a.first, a.count), sliceRows(bTable, b.first, b.count)];
  return (["stats", "digests", "states"] as const).every((part) => asBuffer(left[part]).equals(asBuffer(right[part])));
}
