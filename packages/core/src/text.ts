import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Reads UTF-8, or either UTF-16 by its byte order mark. Lossy, so take digests from the bytes. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
