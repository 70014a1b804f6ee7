// Code as a message quotes it. A cut never splits a word: redaction comes later, and would not know part of a secret.
import { oneLine } from "@counterfoil/core/internal";

const LONGEST_QUOTE = 60;
/** How much of what two quotes share is shown before they differ. */
const LEAD = 12;
/** The word in which two quotes differ is shown whole, unless it is longer than this. */
const LONGEST_WORD = 200;
/** What keys, tokens and URLs are made of. */
const IN_WORD = /[\w+/=.:@%~-]/;

const splitsWord = (line: string, at: number) => IN_WORD.test(line.charAt(at - 1)) && IN_WORD.test(line.charAt(at));

/** The nearest place to `at` that is outside every word, going by `step`. */
function edge(line: string, at: number, step: 1 | -1): number {
  let place = at;
  while (splitsWord(line, place)) place += step;
  return place;
}

function excerpt(line: string, from: number, to: number): string {
  const end = to < line.length ? edge(line, to, -1) : line.length;
  return `\`${from > 0 ? "…" : ""}${line.slice(from, end).toWellFormed()}${end < line.length ? "…" : ""}\``;
}

export const quoted = (code: string, longest = LONGEST_QUOTE) => excerpt(oneLine(code), 0, longest);

/** Quotes two texts. Where the quotes would end before they differ, both start later. */
export function quotedPair(before: string, after: string, longest = LONGEST_QUOTE): string[] {
  const lines = [oneLine(before), oneLine(after)] as const;
  let same = 0;
  while (same < lines[0].length && lines[0][same] === lines[1][same]) same++;
  const isEarly = same < longest - LEAD || lines.every(({ length }) => length <= longest);
  const from = isEarly ? 0 : edge(lines[0], same - LEAD, -1);
  return lines.map((line) => {
    const difference = Math.min(edge(line, same + 1, 1), from + longest + LONGEST_WORD);
    return excerpt(line, from, Math.max(from + longest, difference));
  });
}

export const becomes = (before: string, after: string) => quotedPair(before, after).join(" becomes ");
