import type { Finding } from "@counterfoil/core";
import { type AssuranceSpecData, assuranceSpecDataSchema, checkShape } from "@counterfoil/receipts/internal";

/** Patterns mean little to an author, so each is put into words. */
const PATTERN_WORDS: [start: string, words: string][] = [
  ["^sha256:", 'must be "sha256:" and 64 lower-case hex digits'],
  ["^(?!/)", 'must be a relative path with no ".." in it'],
  ["^[A-Za-z0-9]", "may hold only letters, digits and . _ : - and starts with a letter or digit"],
  ["^[A-Z]", "must be a criterion id such as AC-1 or CW-AC-01"],
];

/** The faults in one part of the data. Pointers are relative to that part. */
export function shapeFaults(key: keyof AssuranceSpecData, value: unknown): Finding[] {
  const checked = checkShape(assuranceSpecDataSchema, { [key]: value });
  return (checked.ok ? [] : checked.findings)
    .filter(({ pointer = "" }) => pointer.split("/")[1] === key)
    .map((fault) => ({ ...fault, message: inWords(fault.message), pointer: fault.pointer?.slice(key.length + 1) }));
}

function inWords(message: string): string {
  const [subject, pattern] = message.split(' must match pattern "');
  const words = PATTERN_WORDS.find(([start]) => pattern?.startsWith(start))?.[1];
  return words ? `${subject} ${words}` : message;
}
