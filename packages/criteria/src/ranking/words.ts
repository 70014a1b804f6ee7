// Prose and code as the same words, so that `parseEmptyCarts` meets "parses an empty cart".
import { stemmer } from "stemmer";

/** Chinese and Japanese put no spaces between words, which are some two characters long. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|\p{Lo}+/gu;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{3}/u;
/** The frame of a criterion or a test, which says nothing of its subject. */
const FRAME = new Set(
  "a an the and or of to in on for with as is are be it its that this given when then if shall should must system test".split(
    " ",
  ),
);

const stems = new Map<string, string>();

function stemOf(word: string): string {
  const stem = stems.get(word) ?? stemmer(word);
  stems.set(word, stem);
  return stem;
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? [])
    .flatMap((word) =>
      UNSPACED.test(word) ? Array.from(word.slice(1), (_, at) => word.slice(at, at + 2)) : word.toLowerCase(),
    )
    .filter((word) => !FRAME.has(word))
    .map(stemOf);
}

/** The words of each line, and each two that stand together. */
export function termsOf(text: string): string[] {
  return text.split("\n").flatMap((line) => {
    const words = wordsOf(line);
    return [...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)];
  });
}
