import { oneLine } from "@counterfoil/core/internal";

/** A shorter line, such as a closing bracket, tells nothing and is everywhere. */
const TELLING = 8;
const MASK = "[REDACTED]";

/** Masks what comes from these texts: each quote in backticks, and each whole line, as a stack trace shows it. */
export function privateMasker(texts: readonly string[]): (text: string) => string {
  if (texts.length === 0) return (text) => text;
  const flat = texts.map(oneLine);
  const lines = [...new Set(texts.flatMap((text) => text.split("\n").map((line) => line.trim())))]
    .filter((line) => line.length >= TELLING)
    .sort((a, b) => b.length - a.length);
  // A quote may itself hold backticks, so the longest reading of it comes first.
  const maskQuotes = (text: string): string => {
    const marks = [...text.matchAll(/`/g)].map(({ index }) => index);
    for (const [at, start] of marks.entries()) {
      const end = marks.slice(at + 1, at + 20).findLast((each) => {
        const quote = oneLine(text.slice(start + 1, each)).replace(/^…|…$/g, "");
        return quote !== "" && flat.some((whole) => whole.includes(quote));
      });
      if (end !== undefined) return text.slice(0, start) + MASK + maskQuotes(text.slice(end + 1));
    }
    return text;
  };
  return (text) => lines.reduce((masked, line) => masked.replaceAll(line, MASK), text.replace(/.+/g, maskQuotes));
}
