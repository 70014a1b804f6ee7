import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { couldNot } from "@counterfoil/core/internal";

const BLOCK_BYTES = 1024 * 1024;

/**
 * A nameless copy of our stdin, if that is a file. Through /dev/stdin, a confined command
 * could open the file itself again for writing, past every mount. The caller closes the copy.
 */
export function copyOfInputFile(): number | undefined {
  if (!fstatSync(0).isFile()) return undefined;
  const path = join(tmpdir(), `counterfoil-${process.pid}-${Math.random()}`);
  let copy: number | undefined;
  try {
    copy = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    // Writes that name their position leave the offset at the start, for the command.
    for (let position = 0, length = readSync(0, block); length > 0; length = readSync(0, block)) {
      for (let done = 0; done < length; ) done += writeSync(copy, block, done, length - done, position + done);
      position += length;
    }
    return copy;
  } catch (error) {
    if (copy !== undefined) closeSync(copy);
    throw couldNot("copy the input for the confined command", error);
  }
}
