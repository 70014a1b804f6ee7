import { distance } from "fastest-levenshtein";

const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out control and text-direction characters, so that a user's text stays one inert line. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const hex = character.charCodeAt(0).toString(16);
    return SHORT_ESCAPES[character] ?? (hex.length <= 2 ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`);
  });
}

/** The known name that `typed` is most likely a slip for, if any is close enough. */
export function closestName(typed: string, known: Iterable<string>): string | undefined {
  let closest: string | undefined;
  let least = Math.min(3, Math.ceil(typed.length / 3)) + 1;
  for (const name of known) {
    const edits = typed.length > 2 && name.startsWith(typed) ? 1 : distance(typed.toLowerCase(), name.toLowerCase());
    if (edits < least) [closest, least] = [name, edits];
  }
  return closest;
}

/** An argument list as a shell would take it. */
export function commandLine(command: readonly string[]): string {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** At most `most` characters, the last of which marks a cut. Redact first: a cut secret may not be recognised. */
export const shortened = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;

/** With each run of white space, line ends too, as one space. */
export const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
