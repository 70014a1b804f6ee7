import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { couldNot, sha256Hex, withLock } from "@counterfoil/core";
import { appendToLedger, LEDGER_NAME, readLedgerTail } from "./ledger.js";
import { sealReceipt } from "./seal.js";

/**
 * A receipt waits under this name until the ledger lists it, so a kill never leaves an unlisted receipt.
 * A reader that misses the last listed file finds its bytes here, and the next writer finishes the move.
 */
export const PENDING_NAME = ".pending";
const LOCK_NAME = ".lock";

export interface WriteOptions {
  /** The receipts folder. */
  out: string;
}

export interface WrittenReceipt<Receipt> {
  receipt: Receipt;
  /** The file, under `out` as it was given. */
  path: string;
}

/** Creates the folder and checks that it can be written, so that work is refused before it starts. */
export function prepareReceiptsFolder(out: string): void {
  try {
    mkdirSync(out, { recursive: true });
    accessSync(out, constants.W_OK | constants.X_OK);
    // Permission bits say nothing of a full disk, or of a file system such as /proc.
    const probe = join(out, `${LOCK_NAME}.${process.pid}`);
    try {
      writeFileSync(probe, "-");
    } finally {
      rmSync(probe, { force: true });
    }
    if (existsSync(join(out, LEDGER_NAME))) accessSync(join(out, LEDGER_NAME), constants.R_OK | constants.W_OK);
  } catch (error) {
    throw couldNot(`write receipts to ${out}`, error);
  }
}

/** Seals a receipt, stores it under a new name and adds it to the folder's ledger. Safe to call from many processes. */
export async function writeReceipt<Body extends { schema_version: string }>(
  body: Body,
  { out }: WriteOptions,
): Promise<WrittenReceipt<Body & { sha256: string }>> {
  const receipt = sealReceipt(body);
  const text = `${JSON.stringify(receipt, null, 2)}\n`;
  try {
    mkdirSync(out, { recursive: true });
    const file = await withLock(join(out, LOCK_NAME), () => commit(out, text, receipt.sha256));
    return { receipt, path: join(out, file) };
  } catch (error) {
    throw couldNot(`write the receipt to ${out}`, error);
  }
}

function commit(out: string, text: string, digest: string): string {
  const tail = readLedgerTail(out);
  const pending = join(out, PENDING_NAME);
  if (existsSync(pending)) finishInterrupted(out, tail.lastLine);
  const file = freeName(out, tail.head + digest);
  try {
    writeFileSync(pending, text, { flag: "wx", flush: true });
    appendToLedger(out, tail, { file, prev: tail.head, sha256: sha256Hex(text) });
  } catch (error) {
    rmSync(pending, { force: true });
    throw error;
  }
  renameSync(pending, join(out, file));
  return file;
}

function finishInterrupted(out: string, lastLine: string): void {
  const pending = join(out, PENDING_NAME);
  const [, file, listed] = /^\{"file": "([\w-]+\.json)", .*"sha256": "(\w+)"\}$/.exec(lastLine) ?? [];
  const isListed = file && !existsSync(join(out, file)) && sha256Hex(readFileSync(pending)) === listed;
  if (isListed) renameSync(pending, join(out, file));
  else rmSync(pending);
}

function freeName(out: string, salt: string): string {
  const name = `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${sha256Hex(salt).slice(0, 8)}.json`;
  return existsSync(join(out, name)) ? freeName(out, name) : name;
}
