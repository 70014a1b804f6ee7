import { existsSync } from "node:fs";
import { type Finding, readBounded, userFolderPath } from "@counterfoil/core/internal";
import {
  parseDocument,
  type RunReceipt,
  receiptDigest,
  runReceiptSchema,
  type UndoRecord,
  undoRecordSchema,
} from "@counterfoil/receipts/internal";
import { UNDO_FOLDER } from "./store.js";

const MAX_RECEIPT_BYTES = 256 * 1024 * 1024;

export type Opened =
  | { ok: true; receipt: RunReceipt; record: UndoRecord }
  | { ok: false; finding: Finding /** Present if only its undo data is lacking. */; receipt?: RunReceipt };

/**
 * Reads a run receipt with its undo record. The record is found by the receipt's digest,
 * so a receipt that was edited and sealed again has none.
 */
export function openUndoable(path: string): Opened {
  const refuse = (code: string, message: string, receipt?: RunReceipt): Opened => ({
    ok: false,
    receipt,
    finding: { code, severity: "error", message: `${path} ${message}` },
  });
  const parsed = parseDocument(runReceiptSchema, readBounded(path, MAX_RECEIPT_BYTES));
  if (!parsed.ok) {
    const isOtherKind = parsed.findings.some(({ pointer }) => pointer === "/schema_version");
    const cause = isOtherKind ? "only run, end and the hooks keep earlier bytes" : parsed.findings[0]?.message;
    return refuse("invalid_receipt", `is not a run receipt: ${cause}`);
  }
  const receipt = parsed.value;
  if (!isSealed(receipt)) return refuse("digest_mismatch", "was altered after it was written");
  if (!receipt.settings.undoable) {
    return refuse("not_undoable", "was made without --undoable, so the earlier bytes were not kept", receipt);
  }
  const recordPath = userFolderPath("state", UNDO_FOLDER, `${receipt.sha256}.json`);
  const record = existsSync(recordPath)
    ? parseDocument(undoRecordSchema, readBounded(recordPath, MAX_RECEIPT_BYTES))
    : undefined;
  if (!record?.ok) {
    return refuse(
      "not_kept",
      "has no undo data here: it was altered, or made elsewhere, or its data was pruned",
      receipt,
    );
  }
  return { ok: true, receipt, record: record.value };
}

/** A receipt with half of a surrogate pair cannot be digested, so it is not one that we sealed. */
function isSealed(receipt: RunReceipt): boolean {
  try {
    return receiptDigest(receipt) === receipt.sha256;
  } catch {
    return false;
  }
}
