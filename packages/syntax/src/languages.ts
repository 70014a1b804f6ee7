import { extname } from "node:path/posix";
import { component } from "./component/index.js";
import { go } from "./go/index.js";
import { java } from "./java/index.js";
import { javascript } from "./javascript/index.js";
import type { Language } from "./language.js";
import type { Parsed } from "./node.js";
import { parseWith } from "./parser.js";
import { python } from "./python/index.js";
import { rust } from "./rust/index.js";
import { typescript } from "./typescript/index.js";

export const LANGUAGES = [python, javascript, typescript, component, go, rust, java];

export function languageFor(path: string): Language | undefined {
  const extension = extname(path);
  return LANGUAGES.find(({ grammars }) => extension in grammars);
}

/** `python`, `javascript`, `typescript`, `component`, `go`, `rust` or `java`, by the file's extension. Loads nothing. */
export function languageOf(path: string): string | undefined {
  return languageFor(path)?.name;
}

const lengthOfErrors = ({ root }: Parsed) =>
  root
    .walk(({ type }) => type !== "ERROR")
    .reduce((sum, { type, start, end }) => sum + (type === "ERROR" ? end - start : 0), 0);

/** By the grammar that leaves the least of the text unread. The parser sees `standIn`, whose offsets are the text's. */
export async function parseAs(language: Language, path: string, text: string, standIn = text) {
  let best: Parsed | undefined;
  for (const grammar of language.grammars[extname(path)] ?? []) {
    const parsed = await parseWith(grammar, text, { language, standIn });
    if (!parsed?.hasErrors) return parsed ?? best;
    if (!best || lengthOfErrors(parsed) < lengthOfErrors(best)) best = parsed;
  }
  return best;
}

/** The same for languages whose files can load each other. */
export const familyOf = (path = ""): string | undefined =>
  languageOf(path)?.replace(/typescript|component/, "javascript");
