// Tells from one line whether a file uses another, so that a search of a tree can find a file's users.
import { basename, dirname, extname } from "node:path/posix";
import { languageFor } from "./languages.js";

/** The word by which other files refer to this one. */
export function importName(path: string): string {
  return languageFor(path)?.imports.goesByFolder(path) ? basename(dirname(path)) : basename(path, extname(path));
}

/** A file in no language that we know is data, which is used by its whole name. */
export function importsFile(importer: string, line: string, path: string): boolean {
  const [language, name] = [languageFor(path), importName(path)];
  if (!language) return line.includes(basename(path));
  return line.includes(name) && language.imports.loads(line, { importer, path, name });
}
