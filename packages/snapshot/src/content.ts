import { createHash, hash } from "node:crypto";
import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from "node:fs";

/** Should a link or a pipe have taken the file's place, we neither follow it nor wait for it. */
const READ_ONLY = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const BLOCK_BYTES = 256 * 1024;

let block: Uint8Array | undefined;

/** The SHA-256 of a file's bytes or a link's target, or undefined for a type that is never opened. */
export function contentDigest(path: string | Buffer, stats: Stats, form: "hex" | "binary"): string | undefined {
  if (stats.isSymbolicLink()) return hash("sha256", readlinkSync(path, "buffer"), form);
  if (!stats.isFile()) return undefined;
  // Slicing a Uint8Array is faster than slicing a Buffer.
  block ??= new Uint8Array(BLOCK_BYTES);
  const descriptor = openSync(path, READ_ONLY);
  try {
    let length = readSync(descriptor, block, 0, BLOCK_BYTES, null);
    if (length === stats.size && length < BLOCK_BYTES) return hash("sha256", block.subarray(0, length), form);
    const running = createHash("sha256");
    // A file that keeps growing must not keep us; its metadata will show that it moved.
    for (let total = 0; length > 0 && total <= stats.size; length = readSync(descriptor, block, 0, BLOCK_BYTES, null)) {
      running.update(block.subarray(0, length));
      total += length;
    }
    return running.digest(form);
  } finally {
    closeSync(descriptor);
  }
}

/** Up to `maxBytes` of a regular file; nothing if it cannot be read. */
export function readStart(path: string | Buffer, size: number, maxBytes: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, READ_ONLY);
    const start = Buffer.allocUnsafe(Math.min(size, maxBytes));
    return start.subarray(0, readSync(descriptor, start));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
