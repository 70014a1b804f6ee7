import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { CounterfoilError, couldNot } from "./errors.js";

/** Reads a file, or an open descriptor such as 0 for stdin. Throws `too_large` past `maxBytes`. */
export function readBounded(source: string | number, maxBytes: number): Buffer {
  const name = typeof source === "string" ? source : "the input";
  const tooLarge = () => new CounterfoilError("too_large", `${name} is larger than the limit of ${maxBytes} bytes`);
  let descriptor: number | undefined;
  try {
    descriptor = typeof source === "string" ? openSync(source, "r") : source;
    const stats = fstatSync(descriptor);
    if (stats.size > maxBytes) throw tooLarge();
    if (stats.isFile()) return readFileSync(descriptor);
    // A pipe has no size to check beforehand.
    const chunk = Buffer.allocUnsafe(65_536);
    const chunks: Buffer[] = [];
    for (let total = 0; total <= maxBytes; ) {
      const length = readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    }
    throw tooLarge();
  } catch (error) {
    throw couldNot(`read ${name}`, error);
  } finally {
    if (descriptor !== undefined && descriptor !== source) closeSync(descriptor);
  }
}
