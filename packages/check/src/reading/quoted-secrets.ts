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
    return withoutPieces(message, pieces);
  };
}

/** Keys of one provider begin alike, so a mask runs to the end of its word, whichever of them that word is. */
function withoutPieces(message: string, pieces: string[]): string {
  const telling = pieces.filter((piece) => piece.length >= TELLING && message.includes(piece.slice(0, TELLING)));
  if (telling.length === 0) return message;
  let masked = "";
  for (let at = 0; at < message.length; ) {
    const shared = telling.reduce((most, piece) => Math.max(most, sharedLength(piece, message, at)), 0);
    masked += shared < TELLING ? message[at] : "[REDACTED]";
    at += shared < TELLING ? 1 : shared + message.slice(at + shared).search(/[^\w+/=.~-]|$/);
  }
  return masked;
}

function sharedLength(piece: string, message: string, at: number): number {
  let length = 0;
  while (length < piece.length && piece[length] === message[at + length]) length++;
  return length;
}
