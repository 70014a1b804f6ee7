import { closeSync, existsSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";

export const LEDGER_NAME = "ledger.jsonl";
export const FIRST_PREV = "0".repeat(64);

/** Far more than a line, whose file name is at most 255 bytes. */
const TAIL_BYTES = 8192;

export interface LedgerEntry {
  file: string;
  /** SHA-256 of the line before, without its line ending. */
  prev: string;
  /** SHA-256 of the receipt file's bytes. */
  sha256: string;
}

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
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    const text = tail.toString();
    const lastLine = text.trim().split("\n").at(-1)?.trim() ?? "";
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
