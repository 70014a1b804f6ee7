// A name that is not UTF-8 is held as a string in which each byte from 0x80 is the lone surrogate U+DC00 + byte.
import { isUtf8 } from "node:buffer";

const ESCAPE_BASE = 0xdc00;
/** Below the surrogates, UTF-16 units sort as UTF-8 bytes do. */
const SORTS_DIFFERENTLY = /[\ud800-\uffff]/;

export function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
}

function bytesOf(path: string): Buffer {
  if (path.isWellFormed()) return Buffer.from(path);
  const parts = Array.from(path, (each) =>
    each.isWellFormed() ? Buffer.from(each) : Buffer.of(each.charCodeAt(0) - ESCAPE_BASE),
  );
  return Buffer.concat(parts);
}

/** A path as `node:fs` takes it. */
export function onDisk(path: string): string | Buffer {
  return path.isWellFormed() ? path : bytesOf(path);
}

/** A path as receipts hold it. */
export function publicPath(path: string): { path: string; path_base64?: string } {
  if (path.isWellFormed()) return { path: path || "." };
  const bytes = bytesOf(path);
  return { path: bytes.toString(), path_base64: bytes.toString("base64") };
}

export function sortByBytes<T>(items: T[], pathOf: (item: T) => string): T[] {
  if (items.some((item) => SORTS_DIFFERENTLY.test(pathOf(item)))) {
    return items.sort((a, b) => Buffer.compare(bytesOf(pathOf(a)), bytesOf(pathOf(b))));
  }
  return items.sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
}

export const childPath = (folder: string, name: string) => (folder === "" ? name : `${folder}/${name}`);
export const parentPath = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
