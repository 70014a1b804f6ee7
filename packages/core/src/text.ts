import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { groupBy } from "./collections.js";

/** Reads UTF-8, or either UTF-16 by its byte order mark, and drops that mark. Lossy, so take digests from the bytes. */
export function decodeText(input: Uint8Array | string): string {
  return typeof input === "string" ? input.replace(/^\ufeff/, "") : legacyHookDecode(input);
}

/** The text as it was before an editor or git gave it a byte order mark, UTF-16 or CRLF. */
export function plainText(input: Uint8Array | string): string {
  return decodeText(input).replaceAll("\r\n", "\n");
}

/** Why `decodeText` would lose some of these bytes, and on which line, if it would. */
export function encodingFault(bytes: Uint8Array): { line: number; message: string } | undefined {
  try {
    new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    return undefined;
  } catch {
    const text = decodeText(bytes);
    const line = text.slice(0, text.indexOf("\ufffd")).split("\n").length;
    return { line, message: "the file is not valid UTF-8 or UTF-16; save it as UTF-8" };
  }
}

/** The bytes of an edited text: in the encoding that `original` has, with each line that it shares as it was. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(original);
  const marked = encoding ? `\ufeff${text}` : text;
  if (encoding === "utf-16le") return Buffer.from(marked, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(marked, "utf16le").swap16();
  const piecesOf = (whole: string) => whole.split(/(\r?\n)/);
  const lines = piecesOf(Buffer.from(original).toString("latin1")).map((line) => Buffer.from(line, "latin1"));
  const known = groupBy(lines, (line) => line.toString());
  return Buffer.concat(piecesOf(marked).map((line) => known.get(line)?.shift() ?? Buffer.from(line)));
}
