import fc from "fast-check";

const SCRAPS = [
  "",
  "---",
  "```",
  "~~~",
  "## Gates",
  "## Scope",
  "- ",
  "- id:",
  "  x: y",
  "{",
  "]",
  "null,",
  '"',
  "\0",
  "\ud800",
  ":",
];

/** `text` with a few lines dropped, repeated, cut short, moved or replaced. */
export function mutationsOf(text) {
  const edit = fc.tuple(fc.nat(4), fc.nat(), fc.nat(), fc.oneof(fc.constantFrom(...SCRAPS), fc.string()));
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => {
    const lines = text.split("\n");
    for (const [kind, first, second, scrap] of edits) {
      const at = first % lines.length || 0;
      const line = lines[at] ?? "";
      const replacements = [
        [],
        [line, line],
        [line.slice(0, second % 40)],
        [lines[second % lines.length] ?? "", line],
        [scrap, line],
      ];
      lines.splice(at, 1, ...replacements[kind]);
    }
    return lines.join("\n");
  });
}

/** The ways in which an editor or a checkout saves one text. */
export const SAVED_FORMS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "trailing spaces": (text) => text.replaceAll("\n", " \t\n"),
  "no final line feed": (text) => text.trimEnd(),
};
