import { closeSync, existsSync, fstatSync, ftruncateSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, sha256Hex } from "@counterfoil/core";
import type { LedgerEntry } from "./generated/ledger-entry.v1.js";

export const LEDGER_NAME = "ledger.jsonl";
export const FIRST_PREV = "0".repeat(64);

/** Far more than a line, whose file name is at most 255 bytes. */
const TAIL_BYTES = 8192;

export function ledgerLine({ file, prev, sha256 }: LedgerEntry): string {
  return `{"file": ${JSON.stringify(file)}, "prev": "${prev}", "sha256": "${sha256}"}`;
}

export interface LedgerTail {
  /** The last line that is not blank, or "" in a new ledger. */
  lastLine: string;
  /** What the next line's `prev` must be. */
  head: string;
  endsInNewline: boolean;
  size: number;
}

export function readLedgerTail(folder: string): LedgerTail {
  const path = join(folder, LEDGER_NAME);
  if (!existsSync(path)) return { lastLine: "", head: FIRST_PREV, endsInNewline: true, size: 0 };
  if (!statSync(path).isFile()) throw new CounterfoilError("not_a_file", `${path} is not a regular file; remove it`);
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    if (tail.includes(0)) {
      throw new CounterfoilError(
        "ledger_unwritable",
        `${path} is not UTF-8 text, so nothing can be added to it; save it as UTF-8`,
      );
    }
    const text = tail.toString();
    const lastLine =
      text
        .trim()
        .split(/[\r\n]/)
        .at(-1)
        ?.trim() ?? "";
    const head = lastLine ? sha256Hex(lastLine) : FIRST_PREV;
    return { lastLine, head, endsInNewline: size === 0 || text.endsWith("\n"), size };
  } finally {
    closeSync(descriptor);
  }
}

/** The caller holds the folder's lock. If the disk takes only part of the line, that part is removed again. */
export function appendToLedger(folder: string, tail: LedgerTail, entry: LedgerEntry): void {
  const descriptor = openSync(join(folder, LEDGER_NAME), "a");
  try {
    writeFileSync(descriptor, `${tail.endsInNewline ? "" : "\n"}${ledgerLine(entry)}\n`);
  } catch (error) {
    ftruncateSync(descriptor, tail.size);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}
