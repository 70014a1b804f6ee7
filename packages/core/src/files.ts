import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, statfsSync } from "node:fs";
import { CounterfoilError, couldNot, errorCode } from "./errors.js";
import { pause } from "./pause.js";

/** A pipe that stands where a file was expected may never get a writer. One that the shell hands us has one. */
const SILENCE_MS = 1000;
const FROM_THE_SHELL = /^\/(dev\/(stdin|fd\/\d+)|proc\/self\/fd\/\d+)$/;
const POLL_MS = 2;

/**
 * Reads a file, or an open descriptor such as 0 for stdin. Throws `too_large` past `maxBytes`, and `not_a_file` for a
 * named pipe or a device that stays silent.
 */
export function readBounded(source: string | number, maxBytes: number): Buffer {
  const name = typeof source === "string" ? source : "the input";
  let descriptor: number | undefined;
  try {
    descriptor = typeof source === "string" ? openSync(source, constants.O_RDONLY | constants.O_NONBLOCK) : source;
    const stats = fstatSync(descriptor);
    const isNamed = typeof source === "string" && !FROM_THE_SHELL.test(source);
    const read = (open: number) =>
      stats.isFile() ? readFileSync(open) : readStream(open, maxBytes, isNamed, isNamed && stats.isFIFO());
    const bytes = stats.size > maxBytes && !stats.isDirectory() ? null : read(descriptor);
    if (bytes === undefined) {
      throw new CounterfoilError("not_a_file", `could not read ${name}: it is a pipe or a device, and stays silent`);
    }
    if (bytes === null || bytes.length > maxBytes) {
      throw new CounterfoilError("too_large", `${name} is larger than the limit of ${maxBytes} bytes`);
    }
    return bytes;
  } catch (error) {
    throw couldNot(`read ${name}`, error);
  } finally {
    if (descriptor !== undefined && descriptor !== source) closeSync(descriptor);
  }
}

/** Stops once past `maxBytes`. Undefined if it gave up waiting. A named pipe reads as ended until a writer comes. */
function readStream(descriptor: number, maxBytes: number, givesUp: boolean, awaitsWriter: boolean): Buffer | undefined {
  const chunk = Buffer.allocUnsafe(65_536);
  const chunks: Buffer[] = [];
  for (let [total, heardAt] = [0, Date.now()]; total <= maxBytes; ) {
    const length = readIfReady(descriptor, chunk);
    if (length === 0 && (total > 0 || !awaitsWriter)) break;
    if (length) {
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      [total, heardAt] = [total + length, Date.now()];
    } else if (givesUp && Date.now() - heardAt > SILENCE_MS) return undefined;
    else pause(POLL_MS);
  }
  return Buffer.concat(chunks);
}

function readIfReady(descriptor: number, chunk: Buffer): number | undefined {
  try {
    return readSync(descriptor, chunk);
  } catch (error) {
    if (errorCode(error) === "EAGAIN") return undefined;
    throw error;
  }
}

const [TMPFS, RAMFS, FAT, EXFAT] = [0x01021994, 0x858458f6, 0x4d44, 0x2011bab0];

/** Whether, on this folder's file system, a write can leave every field of `stat` as it was. */
export function metadataCanMislead(folder: string): boolean {
  return [TMPFS, RAMFS, FAT, EXFAT].includes(statfsSync(folder).type >>> 0);
}
