import { extname } from "node:path/posix";
import { go } from "./go/index.js";
import { javascript } from "./javascript/index.js";
import type { Language } from "./language.js";
import { python } from "./python/index.js";
import { rust } from "./rust/index.js";
import { typescript } from "./typescript/index.js";

const LANGUAGES = [python, javascript, typescript, go, rust];

export function grammarOf(path: string): { language: Language; grammar: string } | undefined {
  const extension = extname(path);
  const language = LANGUAGES.find(({ grammars }) => extension in grammars);
  const grammar = language?.grammars[extension];
  return language && grammar ? { language, grammar } : undefined;
}

/** `python`, `javascript`, `typescript`, `go` or `rust`, by the file's extension. Loads nothing. */
export function languageOf(path: string): string | undefined {
  return grammarOf(path)?.language.name;
}
