import { basename, dirname, join } from "node:path";
import type { LedgerEntry } from "../generated/ledger-entry.v1.js";
import type { PublicKey } from "../keys.js";
import { openSignature, signatureName } from "../signature.js";
import { PENDING_SIGNATURE_NAME } from "../store.js";
import { type RecordFinding, recordFinding } from "./model.js";
import { readStored } from "./stored-file.js";

export interface Signed {
  path: string;
  digests: string[];
  entry: LedgerEntry | undefined;
  /** Whether its writer was cut short, so that the signature may still wait under its temporary name. */
  pending: boolean;
}

/** The id of the key that vouches for this content at this place in the ledger, or why none does. */
export function receiptSigner(
  { path, digests, entry, pending }: Signed,
  keys: readonly PublicKey[],
): string | RecordFinding {
  let bytes = readStored(signatureName(path));
  if (bytes === "missing" && pending) bytes = readStored(join(dirname(path), PENDING_SIGNATURE_NAME));
  if (typeof bytes === "string") {
    return recordFinding(
      "signer",
      "signature_missing",
      path,
      `not signed: there is no file ${signatureName(basename(path))}`,
    );
  }
  const opened = openSignature(bytes, keys);
  if ("problem" in opened) return recordFinding("signer", "signature_invalid", path, opened.problem);

  const { subject, predicate } = opened.statement;
  if (!subject.every(({ digest }) => digests.includes(digest.sha256))) {
    return recordFinding("signer", "signature_mismatch", path, "its signature is for other content");
  }
  if (entry && (subject[0]?.name !== entry.file || predicate.ledger.prev !== entry.prev)) {
    const message = "it was signed for another place in the ledger; receipts were removed, added, renamed or reordered";
    return recordFinding("signer", "signature_mismatch", path, message);
  }
  return opened.signer;
}
