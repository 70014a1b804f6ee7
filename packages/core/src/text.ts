import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Reads UTF-8, or either UTF-16 by its byte order mark, and drops that mark. Lossy, so take digests from the bytes. */
export function decodeText(input: Uint8Array | string): string {
  return typeof input === "string" ? input.replace(/^\ufeff/, "") : legacyHookDecode(input);
}

/** The text as it was before an editor or git gave it a byte order mark, UTF-16 or CRLF. */
export function plainText(input: Uint8Array | string): string {
  return decodeText(input).replaceAll("\r\n", "\n");
}
