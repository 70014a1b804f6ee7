import { findCredentials } from "@counterfoil/redact";
import { type ChangedText, isLarge } from "./change.js";

const TELLING = 8;

/** Masks the secrets of the changed files in messages, which may quote one cut short, or without its name. */
export function secretMasker(files: readonly ChangedText[]): (message: string, isCode?: boolean) => string {
  let pieces: string[] | undefined;
  const piecesIn = (text = "") =>
    findCredentials(text).flatMap(({ start, end }) => text.slice(start, end).split(/\s+/));
  return (message, isCode) => {
    if (!isCode && !message.includes("`")) return message;
    pieces ??= files
      .filter((file) => !isLarge(file))
      .flatMap(({ before, after }) => [...piecesIn(before), ...piecesIn(after)]);
    let masked = message;
    for (const piece of pieces.filter((each) => each.length >= TELLING && message.includes(each.slice(0, TELLING)))) {
      for (let length = Math.min(piece.length, message.length); length >= TELLING; length--) {
        masked = masked.replaceAll(piece.slice(0, length), "[REDACTED]");
      }
    }
    return masked;
  };
}
