import { hash } from "node:crypto";
import canonicalize from "canonicalize";

/** Lower-case hex SHA-256 of bytes, or of a string's UTF-8. */
export function sha256Hex(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** The RFC 8785 form of a plain JSON value. Throws on NaN, infinities and lone surrogates. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? "null";
}
