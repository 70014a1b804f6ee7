// What the reading rules could not see.
import { extname } from "node:path/posix";
import type { Limitation } from "@counterfoil/core/internal";
import { languageOf } from "@counterfoil/syntax";
import { type ChangedFile, type ChangeText, isProduct, newLines } from "./change.js";

const OTHER_SOURCE =
  /^\.(kts?|scala|groovy|clj|c|h|cc|cpp|cxx|hpp|cs|fs|m|mm|swift|rb|php|pl|pm|lua|exs?|erl|hs|ml|dart|r|jl|zig|nim|sol)$/i;

export const isSourceCode = (path: string) =>
  languageOf(path) !== undefined || OTHER_SOURCE.test(extname(path)) || /\.(sh|bash|bats)$/.test(path);

/** Where the first stretch begins that the parser lost, and in which the change adds or removes a line. */
export function firstUnparsedLine({ before, after, old, now }: ChangedFile): number | undefined {
  const touchedIn = (stretches: { line: number; endLine: number }[] = [], changed: () => Set<number>) => {
    const lines = stretches.length > 0 ? [...changed()] : [];
    return stretches.find(({ line, endLine }) => lines.some((each) => line <= each && each <= endLine));
  };
  const added = touchedIn(now?.unparsed, () => newLines({ before, after }));
  // A change that mends the syntax leaves code that can be judged.
  const lost = now?.hasErrors ? old?.unparsed : [];
  return (added ?? touchedIn(lost, () => newLines({ before: after, after: before })))?.line;
}

export function readingLimitations({ files, unread = [] }: ChangeText): Limitation[] {
  const written = files.filter((file) => file.after !== undefined && isProduct(file));
  const extensions = [
    ...new Set(
      written.flatMap(({ path }) => (languageOf(path) ? [] : extname(path))).filter((each) => OTHER_SOURCE.test(each)),
    ),
  ];
  const unparsed = written
    .filter(({ path, now }) => languageOf(path) && (!now || now.hasErrors))
    .map(({ path }) => path);
  const missed = "so special cases, stubs, swallowed errors and untested logic in them can go unseen";
  return [
    { code: "no_grammar", names: extensions.sort(), message: "There is no grammar for these files" },
    { code: "source_unparsed", names: unparsed, message: "These files did not parse in full" },
    { code: "change_unread", names: unread, message: "These files are too large or too many to read" },
  ]
    .filter(({ names }) => names.length > 0)
    .map(({ code, names, message }) => ({ code, message: `${message}, ${missed}: ${names.slice(0, 20).join(", ")}.` }));
}
