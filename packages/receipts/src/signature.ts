import { type KeyObject, sign, verify } from "node:crypto";
import type { LedgerEntry } from "./generated/ledger-entry.v1.js";
import { type SignatureEnvelope, signatureEnvelopeSchema } from "./generated/signature.v1.js";
import { type ReceiptStatement, receiptStatementSchema } from "./generated/statement.v1.js";
import type { PublicKey, SigningKey } from "./keys.js";
import { parseDocument } from "./shape.js";

export const SIGNATURE_SUFFIX = ".intoto.jsonl";
const PAYLOAD_TYPE = "application/vnd.in-toto+json";

export function signatureName(receiptFile: string): string {
  return receiptFile.replace(/\.json$/, "") + SIGNATURE_SUFFIX;
}

/** The text of a signature file: one DSSE envelope on one line. */
export function signStatement(
  { schema_version, status }: { schema_version: string; status?: string },
  { file, prev, sha256 }: LedgerEntry,
  { id, privateKey }: SigningKey,
): string {
  const statement: ReceiptStatement = {
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ name: file, digest: { sha256 } }],
    predicateType: "urn:counterfoil:attestation:receipt:v1",
    predicate: { schema_version, status, ledger: { prev } },
  };
  const payload = Buffer.from(JSON.stringify(statement));
  const sig = sign(hashFor(privateKey), signedBytes(payload), privateKey).toString("base64");
  const envelope: SignatureEnvelope = {
    payloadType: PAYLOAD_TYPE,
    payload: payload.toString("base64"),
    signatures: [{ keyid: id, sig }],
  };
  return `${JSON.stringify(envelope)}\n`;
}

export type OpenedSignature = { signer: string; statement: ReceiptStatement } | { problem: string };

/** The statement in a signature file, if one of `keys` signed those very bytes. */
export function openSignature(bytes: Uint8Array, keys: readonly PublicKey[]): OpenedSignature {
  const envelope = parseDocument(signatureEnvelopeSchema, bytes);
  if (!envelope.ok) return { problem: `its signature file is not a DSSE envelope: ${envelope.findings[0]?.message}` };
  const payload = Buffer.from(envelope.value.payload, "base64");
  const signed = signedBytes(payload);
  const key = keys.find(({ publicKey }) =>
    envelope.value.signatures.some(({ sig }) =>
      verify(hashFor(publicKey), signed, publicKey, Buffer.from(sig, "base64")),
    ),
  );
  if (!key) return { problem: "its signature was made by another key, or was altered" };
  const statement = parseDocument(receiptStatementSchema, payload);
  if (!statement.ok) return { problem: `its signature is not about a receipt: ${statement.findings[0]?.message}` };
  return { signer: key.id, statement: statement.value };
}

/** DSSE's pre-authentication encoding. */
function signedBytes(payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `), payload]);
}

function hashFor(key: KeyObject): string | null {
  return key.asymmetricKeyType === "ec" ? "sha256" : null;
}
