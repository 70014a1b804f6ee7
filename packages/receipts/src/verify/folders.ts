import { type Dirent, lstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CounterfoilError, couldNot, realLocation } from "@counterfoil/core/internal";
import { LEDGER_NAME } from "../ledger.js";

const SKIPPED = new Set([".git", "node_modules", ".venv"]);

export interface Folder {
  path: string;
  entries: Map<string, Dirent>;
  /** The index of the operand that takes in all of it, if one does. */
  operand?: number;
  /** Its files that were asked for by name. */
  named: Set<string>;
}

/** Each folder that the paths reach, once. No link is followed, except the paths themselves. */
export function findFolders(paths: readonly string[]): Folder[] {
  const folders = new Map<string, Folder>();
  const open = (path: string): Folder => {
    const key = realLocation(path);
    const folder = folders.get(key) ?? { path, entries: list(path), named: new Set() };
    folders.set(key, folder);
    return folder;
  };
  const descend = (path: string, operand: number): void => {
    const folder = open(path);
    folder.operand ??= operand;
    for (const [name, entry] of folder.entries) {
      if (entry.isDirectory() && !SKIPPED.has(name)) descend(join(path, name), operand);
    }
  };
  paths.forEach((path, operand) => {
    const stats = reading(path, () => statSync(path));
    if (stats.isDirectory()) descend(path, operand);
    else if (!stats.isFile())
      throw new CounterfoilError("not_a_file", `${path} is a pipe or device; name a file or folder`);
    else {
      const file = lstatSync(path).isSymbolicLink() ? realLocation(path) : path;
      if (basename(file) === LEDGER_NAME) open(dirname(file)).operand ??= operand;
      else open(dirname(file)).named.add(basename(file));
    }
  });
  return [...folders.values()];
}

function list(path: string): Map<string, Dirent> {
  const entries = reading(path, () => readdirSync(path, { withFileTypes: true }));
  return new Map(entries.sort((a, b) => (a.name < b.name ? -1 : 1)).map((entry) => [entry.name, entry]));
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw couldNot(`read ${path}`, error);
  }
}
