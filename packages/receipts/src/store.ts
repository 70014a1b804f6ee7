import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CounterfoilError, couldNot, readBounded, realLocation, sha256Hex, withLock } from "@counterfoil/core/internal";
import type { SigningKey } from "./keys.js";
import { appendToLedger, LEDGER_NAME, readLedgerTail } from "./ledger.js";
import { modeFor } from "./readers.js";
import { sealReceipt } from "./seal.js";
import { signatureName, signStatement } from "./signature.js";
import { MAX_DOCUMENT_BYTES } from "./size-limit.js";

/**
 * A receipt waits under this name until the ledger lists it, so a kill never leaves an unlisted receipt.
 * A reader that misses the last listed file finds its bytes here, and the next writer finishes the move.
 */
export const PENDING_NAME = ".pending";
export const PENDING_SIGNATURE_NAME = ".pending-signature";
const LOCK_NAME = ".lock";

export interface WriteOptions {
  /** The receipts folder. */
  out: string;
  /** Also writes `ID.intoto.jsonl`. Load the key with `loadSigningKey` before the judged work starts. */
  sign?: SigningKey;
  /** The folder whose files the receipt may quote. It is then no more readable than those that it names. */
  quotes?: string;
}

export interface WrittenReceipt<Receipt> {
  receipt: Receipt;
  /** The file, under `out` as it was given. */
  path: string;
}

/**
 * Creates the folder and checks that it can be written, so that work is refused before it starts.
 * With `create: false` a missing folder stays missing, so that work which is cut short leaves none behind.
 */
export function prepareReceiptsFolder(out: string, { create = true } = {}): void {
  try {
    const first = mkdirSync(resolve(out), { recursive: true });
    accessSync(out, constants.W_OK | constants.X_OK);
    // Permission bits say nothing of a full disk, or of a file system such as /proc.
    const probe = join(out, `${LOCK_NAME}.${process.pid}`);
    try {
      writeFileSync(probe, "-");
    } finally {
      removeIfThere(probe);
    }
    if (existsSync(join(out, LEDGER_NAME))) accessSync(join(out, LEDGER_NAME), constants.R_OK | constants.W_OK);
    readLedgerTail(out);
    if (first !== undefined && !create) removeEmptyFolders(resolve(out), first);
  } catch (error) {
    throw couldNot(`write receipts to ${out}`, error);
  }
}

function removeEmptyFolders(innermost: string, outermost: string): void {
  try {
    for (let folder = innermost; folder.length >= outermost.length; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // Another process has begun to use it.
  }
}

/** Seals a receipt, stores it under a new name and adds it to the folder's ledger. Safe to call from many processes. */
export async function writeReceipt<Body extends { schema_version: string }>(
  body: Body,
  { out, sign, quotes }: WriteOptions,
): Promise<WrittenReceipt<Body & { sha256: string }>> {
  const { receipt, text } = sealWithinLimit(body);
  try {
    mkdirSync(out, { recursive: true });
    const mode = quotes === undefined ? undefined : modeFor(receipt, realLocation(quotes), out);
    const file = await withLock(join(out, LOCK_NAME), () => commit(out, receipt, { text, mode }, sign));
    return { receipt, path: join(out, file) };
  } catch (error) {
    throw couldNot(`write the receipt to ${out}`, error);
  }
}

/** A receipt that no reader would open would also spoil the ledger that lists it. */
function sealWithinLimit<Body extends object>(body: Body) {
  try {
    const receipt = sealReceipt(body);
    const text = storedForm(receipt);
    if (Buffer.byteLength(text) <= MAX_DOCUMENT_BYTES) return { receipt, text };
  } catch (error) {
    // The engine has a limit of its own on a string.
    if (!(error instanceof RangeError)) throw error;
  }
  const verdict = "status" in body ? ` (its status was ${body.status})` : "";
  const cause = `it would be larger than the limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`;
  const advice = "leave out what need not be judged, as with --ignore or a .gitignore";
  throw new CounterfoilError("too_large", `no receipt was written${verdict}: ${cause}; ${advice}`);
}

function commit(
  out: string,
  receipt: { schema_version: string; sha256: string },
  { text, mode }: { text: string; mode?: number },
  key?: SigningKey,
): string {
  const tail = readLedgerTail(out);
  finishInterrupted(out, tail.lastLine);
  const entry = { file: freeName(out, tail.head + receipt.sha256), prev: tail.head, sha256: sha256Hex(text) };
  const once = { flag: "wx", flush: true };
  try {
    writeFileSync(join(out, PENDING_NAME), text, { ...once, mode });
    if (key) writeFileSync(join(out, PENDING_SIGNATURE_NAME), signStatement(receipt, entry, key), once);
    appendToLedger(out, tail, entry);
  } catch (error) {
    discardPending(out);
    throw error;
  }
  publishPending(out, entry.file);
  return entry.file;
}

export function storedForm(receipt: unknown): string {
  return `${JSON.stringify(receipt, null, 2)}\n`;
}

function finishInterrupted(out: string, lastLine: string): void {
  const pending = join(out, PENDING_NAME);
  if (!existsSync(pending)) return;
  const [, file, listed] = /^\{"file": "([\w-]+\.json)", .*"sha256": "(\w+)"\}$/.exec(lastLine) ?? [];
  const isListed =
    file && !existsSync(join(out, file)) && sha256Hex(readBounded(pending, MAX_DOCUMENT_BYTES)) === listed;
  if (isListed) publishPending(out, file);
  else discardPending(out);
}

// Both deal with the signature first, so that it is never left pending alone.
function publishPending(out: string, file: string): void {
  const signature = join(out, PENDING_SIGNATURE_NAME);
  if (existsSync(signature)) renameSync(signature, join(out, signatureName(file)));
  renameSync(join(out, PENDING_NAME), join(out, file));
}

function discardPending(out: string): void {
  for (const name of [PENDING_SIGNATURE_NAME, PENDING_NAME]) removeIfThere(join(out, name));
}

function freeName(out: string, salt: string): string {
  const name = `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${sha256Hex(salt).slice(0, 8)}.json`;
  return existsSync(join(out, name)) ? freeName(out, name) : name;
}

function removeIfThere(path: string): void {
  if (existsSync(path)) unlinkSync(path);
}
