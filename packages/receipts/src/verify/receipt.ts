import { basename } from "node:path";
import { type Finding, isJsonObject, sha256Hex } from "@counterfoil/core/internal";
import type { LedgerEntry } from "../generated/ledger-entry.v1.js";
import { tooLarge } from "../size-limit.js";
import { storedForm } from "../store.js";
import type { Inspection } from "../validate.js";
import { type Audit, type Examined, type RecordFinding, recordFinding, type VerifiedReceipt } from "./model.js";
import { receiptSigner } from "./signer.js";
import { digestsOf, type Unread } from "./stored-file.js";

/** A receipt's file, and what its folder says of it. */
export interface Stored {
  path: string;
  file: Unread | { bytes: Buffer; inspection: Inspection };
  entry?: LedgerEntry;
  pending?: boolean;
  /** Who signed the ledger that lists it, or why nobody did; absent if that was not asked. */
  ledgerSigner?: string | RecordFinding;
  /** What is wrong with its place in the folder. */
  misplaced?: RecordFinding;
}

/** Answers the questions of shape, integrity and signer for one receipt. */
export function examineReceipt(stored: Stored, audit: Audit): Examined {
  const { path, file, entry, misplaced } = stored;
  const receipt: VerifiedReceipt = {
    path,
    kind: null,
    status: null,
    shape: "not_checked",
    integrity: "not_checked",
    signer: "not_checked",
    source: "not_checked",
    signed_by: null,
  };
  const report = (finding: RecordFinding) => {
    audit.findings.push(finding);
    if (finding.severity === "error") receipt[finding.question] = "fail";
  };
  if (misplaced) report(misplaced);
  if (typeof file === "string") {
    report(unreadFinding(path, file));
    return { receipt, time: 0 };
  }

  const { kind, value, shaped, findings } = file.inspection;
  const fields = isJsonObject(value) ? value : {};
  const { status } = isJsonObject(fields.receipt) ? fields.receipt : fields;
  receipt.kind = kind?.name ?? null;
  receipt.status = typeof status === "string" ? status : null;
  receipt.shape = "pass";
  if (!misplaced && (entry || (shaped && "sha256" in fields))) receipt.integrity = "pass";
  for (const finding of findings) report(placed(finding, path));
  if (kind && !kind.receipt)
    report(recordFinding("shape", "not_a_receipt", path, `this is ${kind.name}, not a receipt; use validate`));

  const digests = digestsOf(file.bytes, entry?.sha256);
  if (entry && digests[0] !== entry.sha256) report(alteration(path, entry, digests, value));
  const signer = signerOf(stored, digests, audit);
  if (typeof signer === "string") [receipt.signer, receipt.signed_by] = ["pass", signer];
  else if (signer && signer === stored.ledgerSigner) receipt.signer = "fail";
  else if (signer) report(signer);

  const content = shaped && kind?.receipt ? { kind, document: value } : undefined;
  return { receipt, time: timeOf(path, fields), content };
}

function placed(finding: Finding, path: string): RecordFinding {
  return { question: finding.code === "digest_mismatch" ? "integrity" : "shape", ...finding, path };
}

function unreadFinding(path: string, unread: Unread): RecordFinding {
  if (unread === "too_large") return placed(tooLarge(), path);
  return unread === "missing"
    ? recordFinding("integrity", "receipt_missing", path, "removed: the ledger lists it, but it is not there")
    : recordFinding("integrity", "receipt_not_a_file", path, "a link or special file stands here; it was not opened");
}

function alteration(path: string, { sha256 }: LedgerEntry, digests: string[], value: unknown): RecordFinding {
  if (digests.includes(sha256)) {
    const message = "saved again with a BOM, UTF-16 or CRLF; its text is what the ledger recorded";
    return { ...recordFinding("integrity", "receipt_reencoded", path, message), severity: "warning" };
  }
  const onlyLayout = value !== undefined && sha256Hex(storedForm(value)) === sha256;
  const cause = onlyLayout
    ? "only its spaces or blank lines differ from what the ledger recorded; restore it, and keep formatters away from receipts"
    : "its bytes are not the ones that the ledger recorded";
  return recordFinding("integrity", "receipt_edited", path, `edited: ${cause}`);
}

function signerOf(stored: Stored, digests: string[], { options }: Audit): string | RecordFinding | undefined {
  const { path, entry, pending = false, ledgerSigner } = stored;
  const isAsListed = entry !== undefined && digests.includes(entry.sha256);
  if (typeof ledgerSigner === "string" && isAsListed) return ledgerSigner;
  if (options.keys?.length) return receiptSigner({ path, digests, entry, pending }, options.keys);
  if (options.allowedSigners === undefined) return undefined;
  if (typeof ledgerSigner === "object") return ledgerSigner;
  return recordFinding("signer", "signature_missing", path, "no signed ledger lists this content");
}

/** When it was written, by its own word, else by its name. */
function timeOf(path: string, { ended_at, written_at }: Record<string, unknown>): number {
  if (typeof written_at === "number") return written_at * 1000;
  if (typeof ended_at === "string") return Date.parse(ended_at) || 0;
  const named = /^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)/.exec(basename(path));
  return named ? Date.parse(`${named[1]}-${named[2]}-${named[3]}:${named[4]}:${named[5]}`) || 0 : 0;
}
