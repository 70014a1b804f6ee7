import type { Parsed } from "./node.js";

export interface Stretch {
  line: number;
  endLine: number;
}

const indentOf = (line: string) => line.search(/\S/);

/**
 * The lines in which the parser lost the structure of the code. An error inside one line costs only a word or two.
 * One that starts a line may be a function's head, which takes with it all that is indented below.
 */
export function unparsedIn({ root, hasErrors }: Parsed, text: string): Stretch[] {
  if (!hasErrors) return [];
  const lines = text.split("\n");
  const startsLine = (offset: number) => text.slice(text.lastIndexOf("\n", offset) + 1, offset).trim() === "";
  return root
    .walk(({ type }) => type !== "ERROR")
    .filter(({ type, line, endLine, start }) => type === "ERROR" && (endLine > line || startsLine(start)))
    .map(({ line, endLine }) => {
      const depth = indentOf(lines[line - 1] ?? "");
      let last = endLine;
      for (let next = lines[last]; next !== undefined; next = lines[last]) {
        if (next.trim() !== "" && indentOf(next) <= depth) break;
        last++;
      }
      while (last > endLine && lines[last - 1]?.trim() === "") last--;
      return { line, endLine: last };
    });
}
