// Tells from one line whether a file uses another, so that a search of the tree can find a file's users.
import { basename, dirname, extname, join } from "node:path";

/** The word by which other files refer to this one. */
export function importName(path: string): string {
  const stem = basename(path, extname(path));
  return /^(index|__init__|mod)$/.test(stem) || path.endsWith(".go") ? basename(dirname(path)) : stem;
}

export function importsFile(importer: string, line: string, path: string): boolean {
  if (!line.includes(importName(path))) return false;
  if (/\.(py|rs)$/.test(path))
    return extname(importer) === extname(path) && /\b(import\w*|from|mod|include|path)\b/.test(line);
  if (path.endsWith(".go")) return importer.endsWith(".go") && line.includes(`/${importName(path)}"`);
  const plain = (file: string) => file.replace(/\.[cm]?[jt]sx?$/, "").replace(/\/(index)?$/, "");
  return [...line.matchAll(/["'`]([^"'`\s]*\/[^"'`\s]*)["'`]/g)].some(([, name = ""]) =>
    name.startsWith(".")
      ? plain(join(dirname(importer), name)) === plain(path)
      : `/${plain(path)}`.endsWith(plain(name).replace(/^[^/]*/, "")),
  );
}
