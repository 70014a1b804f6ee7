/** A stretch of text to mask: its first index, and the index after its last. */
export type Span = [start: number, end: number];

export type Finder = (text: string) => Iterable<Span>;

const MASK = "[REDACTED]";

/** `text` from `from` to `to`, with one mask for each run of spans that overlap or touch. */
export function mask(text: string, spans: Span[], from = 0, to = text.length): string {
  let result = "";
  let done = from;
  let masking = false;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (end <= done || start >= to || start === end) continue;
    if (start > done || !masking) result += text.slice(done, Math.max(done, start)) + MASK;
    masking = true;
    done = end;
  }
  return (result + text.slice(done, to)).toWellFormed();
}

/** The match of a sticky pattern at one index. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are the subject
const STYLING = /(?:\x1b|\\u001[bB]|\\x1[bB]|\\033)(?:\[[0-9;:?]{0,64}[A-Za-z]|\(B)|\0/g;

/** Runs `find` on the text as a reader sees it, without colour codes or NULs, and gives spans of the original. */
export function throughStyling(text: string, find: Finder): Span[] {
  const plain = text.replace(STYLING, "");
  const spans = [...find(plain)];
  if (plain.length === text.length) return spans;
  const origins = new Uint32Array(plain.length);
  let [next, filled] = [0, 0];
  const keepUntil = (end: number) => {
    while (next < end) origins[filled++] = next++;
  };
  for (const match of text.matchAll(STYLING)) {
    keepUntil(match.index);
    next += match[0].length;
  }
  keepUntil(text.length);
  const mapped = spans.map(([start, end]): Span => [origins[start] ?? 0, (origins[end - 1] ?? 0) + 1]);
  // A NUL also separates records, as in /proc/self/environ, where taking it out would join two names.
  return text.includes("\0") ? [...mapped, ...find(text.replaceAll("\0", "\n"))] : mapped;
}
