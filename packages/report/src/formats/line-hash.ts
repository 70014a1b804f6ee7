import { statSync } from "node:fs";
import { readBounded, resolveInside } from "@counterfoil/core/internal";

const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = "\uffff";
const MAX_BYTES = 16 * 1024 * 1024;

/**
 * The fingerprint by which GitHub follows an alert as its line moves, for each line of a text: a polynomial hash of
 * the 100 characters from the line's start that are neither space nor tab, then which line with that hash this is.
 */
export function lineHashes(text: string): (line: number) => string | undefined {
  const packed = `${text.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "")}${END_OF_FILE}`;
  return (line) => {
    const counts = new Map<string, number>();
    let window = "";
    for (let [start, number] = [0, 1]; number <= line; number++) {
      if (start === 0 && number > 1) return undefined;
      window = packed.slice(start, start + WINDOW);
      counts.set(window, (counts.get(window) ?? 0) + 1);
      start = packed.indexOf("\n", start) + 1;
    }
    let hash = 0n;
    for (let at = 0; at < WINDOW; at++) hash = BigInt.asUintN(64, hash * BASE + BigInt(window.charCodeAt(at) || 0));
    return `${hash.toString(16)}:${counts.get(window)}`;
  };
}

/** The same for a file under the current folder. Undefined if it is not there to be read. */
export function lineHashesOf(path: string): ReturnType<typeof lineHashes> | undefined {
  try {
    const file = resolveInside(".", path);
    return statSync(file).isFile() ? lineHashes(readBounded(file, MAX_BYTES).toString()) : undefined;
  } catch {
    return undefined;
  }
}
