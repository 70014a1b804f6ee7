// Layout: the signature; the SHA-256 of all that follows it; the length of the JSON header as a little-endian double;
// the header, padded with spaces to a multiple of 8 bytes; the table's three columns.
import { createHash } from "node:crypto";
import { asBuffer, type Folder, ROW_BYTES, type Snapshot, tableOver } from "./model.js";

const SIGNATURE = Buffer.from("CFSNAP1\n");
const [CHECKSUM_AT, LENGTH_AT, HEADER_AT] = [8, 40, 48];

type Header = Omit<Snapshot, "folders" | "table"> & { folders: Folder[] };

/** Bytes from which `decodeSnapshot` gives the snapshot back, in order, to be written one after another. */
export function encodeSnapshot({ table, folders, ...rest }: Snapshot): Uint8Array[] {
  const header = Buffer.from(JSON.stringify({ ...rest, folders: [...folders.values()] } satisfies Header));
  const padding = Buffer.alloc(-header.length & 7, " ");
  const length = Buffer.alloc(8);
  length.writeDoubleLE(header.length + padding.length);
  const body = [length, header, padding, ...[table.stats, table.digests, table.states].map(asBuffer)];
  return [SIGNATURE, checksum(body), ...body];
}

/** Undefined if the bytes are damaged, cut short, or of another format. */
export function decodeSnapshot(input: Uint8Array): Snapshot | undefined {
  // The table's doubles are read in place, so they must be aligned.
  const bytes = asBuffer(input.byteOffset % 8 === 0 ? input : Uint8Array.from(input));
  if (!bytes.subarray(0, CHECKSUM_AT).equals(SIGNATURE)) return undefined;
  if (!bytes.subarray(CHECKSUM_AT, LENGTH_AT).equals(checksum([bytes.subarray(LENGTH_AT)]))) return undefined;
  const tableAt = HEADER_AT + bytes.readDoubleLE(LENGTH_AT);
  const header: Header = JSON.parse(bytes.toString("utf8", HEADER_AT, tableAt));
  return {
    ...header,
    folders: new Map(header.folders.map((folder) => [folder.path, folder])),
    table: tableOver(bytes.buffer, bytes.byteOffset + tableAt, (bytes.length - tableAt) / ROW_BYTES),
  };
}

function checksum(parts: Uint8Array[]): Buffer {
  return parts.reduce((running, part) => running.update(part), createHash("sha256")).digest();
}
