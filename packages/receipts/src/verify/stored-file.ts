import { closeSync, constants, openSync, readSync } from "node:fs";
import { couldNot, errorCode, plainText, readBounded, sha256Hex } from "@counterfoil/core/internal";
import { MAX_DOCUMENT_BYTES } from "../size-limit.js";

export type Unread = "missing" | "not_a_file" | "too_large";

const UNREAD: Record<string, Unread> = {
  ENOENT: "missing",
  ENAMETOOLONG: "missing",
  ELOOP: "not_a_file",
  EISDIR: "not_a_file",
  ESPIPE: "not_a_file",
  ENXIO: "not_a_file",
  too_large: "too_large",
};

let scratch: Buffer | undefined;

/**
 * Reads a file of the record, never through a link and never waiting on a pipe.
 * The bytes last until the next call: one buffer serves thousands of small files.
 */
export function readStored(path: string): Buffer | Unread {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    scratch ??= Buffer.allocUnsafe(256 * 1024);
    // Reading at a position fails on a pipe, and comes up short on a file only at its end.
    const length = readSync(descriptor, scratch, 0, scratch.length, 0);
    if (length < scratch.length) return scratch.subarray(0, length);
    return readBounded(descriptor, MAX_DOCUMENT_BYTES);
  } catch (error) {
    const unread = UNREAD[errorCode(error) ?? ""];
    if (unread) return unread;
    throw couldNot(`read ${path}`, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The digests that a file may go by: that of its bytes, and, unless that is `expected`, that of its text as written. */
export function digestsOf(bytes: Uint8Array, expected: string | undefined): string[] {
  const exact = sha256Hex(bytes);
  return exact === expected ? [exact] : [exact, sha256Hex(plainText(bytes))];
}
