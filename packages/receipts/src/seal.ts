import { canonicalJson, sha256Hex } from "@counterfoil/core";

/** The digest of a receipt: hex SHA-256 of the RFC 8785 form of every key but `sha256`. */
export function receiptDigest(receipt: object): string {
  return sha256Hex(canonicalJson({ ...receipt, sha256: undefined }));
}

/** Adds `sha256`. RFC 8785 has no form for half a character, so one that a cut left behind becomes U+FFFD. */
export function sealReceipt<Body extends object>(body: Body): Body & { sha256: string } {
  const text = JSON.stringify(body);
  const whole: Body = /\\ud[89a-f]/.test(text)
    ? JSON.parse(text, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value))
    : body;
  return { ...whole, sha256: receiptDigest(whole) };
}
