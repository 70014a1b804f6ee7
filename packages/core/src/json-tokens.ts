// Just enough of a scanner to find places in JSON text. Whether the text is valid is for the engine to say.

const BACKSLASH = 92;
const SPACE = /[ \t\r\n]*/y;
const WORD = /[^\s"[\]{}:,]+|[\s\S]/y;

export interface Token {
  /** Its first character, which tells its kind. */
  mark: string;
  start: number;
  end: number;
}

export function* tokens(text: string, from = 0): Generator<Token, undefined> {
  for (let start = endOf(SPACE, text, from); start < text.length; ) {
    const mark = text.charAt(start);
    const end = mark === '"' ? closingQuote(text, start) + 1 : endOf(WORD, text, start);
    yield { mark, start, end };
    start = end < text.length ? endOf(SPACE, text, end) : end;
  }
}

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  pattern.test(text);
  return pattern.lastIndex;
}

/** The end of the text, if the string is never closed. */
export function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

export function stringAt(text: string, { start, end }: Token): string {
  return JSON.parse(text.slice(start, end));
}

/** Turns offsets into lines and columns, both from 1. */
export function positionsIn(text: string): (offset: number) => { line: number; column: number } {
  const starts = [0];
  for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) starts.push(index + ending.length);
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}
