import type { Finding, Limitation } from "@counterfoil/core/internal";
import type { PublicKey } from "../keys.js";
import type { DocumentKind } from "../kinds/kind.js";
import type { ValidateOptions } from "../validate.js";

export type Question = "shape" | "integrity" | "signer" | "source";

/** `stale` and `unknown` are for the source alone: it has moved on, or the receipt cannot tell. */
export type Answer = "pass" | "fail" | "stale" | "unknown" | "not_checked";

export interface VerifyOptions extends ValidateOptions {
  /** Every receipt must then be signed by one of these. */
  keys?: readonly PublicKey[];
  /** An OpenSSH allowed-signers file, for ledgers that the Python tool signed. Needs `ssh-keygen`. */
  allowedSigners?: string;
  /** Heads noted earlier. Each must still be a line of one of the ledgers. */
  heads?: readonly string[];
  /** The source folder to match receipts to. */
  against?: string;
  /** Is handed each well-shaped receipt, which the result does not keep. Its answers are final only on return. */
  onReceipt?(receipt: VerifiedReceipt, document: unknown): void;
}

export interface VerifiedReceipt extends Record<Question, Answer> {
  path: string;
  /** The name of its schema; null if it is missing or was not recognised. */
  kind: string | null;
  /** What the receipt says of the work. It plays no part in verification. */
  status: string | null;
  /** A key's id, or a name from the allowed signers. */
  signed_by: string | null;
}

export interface VerifiedLedger {
  path: string;
  entries: number;
  /** The digest of the last line. Kept elsewhere, it shows later that no tail was dropped. */
  head: string;
}

export interface RecordFinding extends Finding {
  question: Question;
}

export interface Verification extends Record<Question, Answer> {
  ok: boolean;
  /** The worst of the four answers. */
  status: Exclude<Answer, "not_checked">;
  ledgers: VerifiedLedger[];
  /** Oldest first. */
  receipts: VerifiedReceipt[];
  findings: RecordFinding[];
  limitations: Limitation[];
}

/** A receipt on its way through verification. */
export interface Examined {
  receipt: VerifiedReceipt;
  /** In Unix milliseconds, and never before the receipt above it in its ledger. */
  time: number;
  /** Present if it is well-shaped. */
  content?: { kind: DocumentKind; document: unknown };
}

/** What the checks of one verification share. */
export interface Audit {
  options: VerifyOptions;
  ledgers: VerifiedLedger[];
  findings: RecordFinding[];
  /** The heads that no ledger has shown so far. */
  unseenHeads: Set<string>;
  /** How many receipts were read with no ledger to check them by. */
  unledgered: number;
}

/** The record's own faults, beyond those of a document or of a ledger's text. */
export const RECORD_CODES = {
  not_a_receipt: "The file is a document of another kind.",
  receipt_edited: "The file's bytes are not the ones that the ledger recorded.",
  receipt_missing: "The ledger lists a receipt, or a signature names one, that is not there.",
  receipt_unlisted: "A JSON file is in a receipts folder, but the folder's ledger does not list it.",
  receipt_not_a_file: "A link or special file is where a receipt should be. It is not opened.",
  receipt_reencoded:
    "The file was saved again with a byte order mark, as UTF-16 or with CRLF. Its content is the same, so this is only a warning.",
  ledger_missing: "A folder holds receipts but no ledger.",
  no_receipts: "The paths hold no receipt, so nothing was verified.",
  head_not_found: "No ledger has the line given with `--head`.",
  signature_missing: "A key or allowed signers were given, and there is no signature.",
  signature_invalid: "The signature is malformed, altered or by another key.",
  signature_mismatch: "The signature is good, but for other content or another place in the ledger.",
  source_stale: "The source is no longer what the receipt was about.",
  source_unknown: "The receipt does not identify its source.",
};

export function recordFinding(
  question: Question,
  code: keyof typeof RECORD_CODES,
  path: string | undefined,
  message: string,
): RecordFinding {
  return { question, code, severity: "error", message, ...(path !== undefined && { path }) };
}
