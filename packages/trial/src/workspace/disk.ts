// The user's folder, which every run stands on. Names run from its top, with one character per byte.
import { lstatSync, readdirSync, type Stats } from "node:fs";
import { isPackages } from "@counterfoil/runners/internal";
import { folderOf, toBytes } from "../trees/git.js";
import { SUBMODULE, type TreeEntry } from "../trees/store.js";
import type { WorkingTree } from "../trees/working-tree.js";

/** Where the user's files are. */
export interface Origin {
  /** The repository's top, or the plain folder. */
  root: string;
  /** The project's folder under it; empty for the top. */
  prefix: string;
  /** Python environments under `root`, the nearest to the project first. */
  virtualEnvs: string[];
  /** A run may see nothing of the folder but its installed packages. */
  isBlind?: boolean;
}

export function holdsPackages({ virtualEnvs }: Origin, name: string): boolean {
  return isPackages(name) || virtualEnvs.map(toBytes).includes(name);
}

/** A name under a folder, as the file system takes it. */
export function pathOf(folder: string, name: string): string | Buffer {
  const path = `${folder}/${name}`;
  return /[\x80-\uffff]/.test(path) ? Buffer.from(`${toBytes(folder)}/${name}`, "latin1") : path;
}

export function statsOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The names in a folder, each with the folder's own name before it. None if it cannot be read. */
export function namesIn(top: string, folder: string): string[] {
  try {
    return readdirSync(pathOf(top, folder), "latin1").map((name) => (folder === "." ? name : `${folder}/${name}`));
  } catch {
    return [];
  }
}

/** Every folder on the way to these names, and `.` for the top. */
export function foldersOf(names: Iterable<string>): Set<string> {
  const folders = new Set(["."]);
  for (const name of names) for (let up = folderOf(name); !folders.has(up); up = folderOf(up)) folders.add(up);
  return folders;
}

export const filesIn = (entries: readonly TreeEntry[]): string[] =>
  entries.filter(({ mode }) => mode !== SUBMODULE).map(({ name }) => name);

export class Disk {
  readonly root: string;
  /** The working tree, with the files of its submodules. */
  readonly tree: string;
  readonly files: Set<string>;
  readonly folders: Set<string>;
  /** Files of that tree which the folder lacks, as after a sparse checkout. */
  readonly missing: string[];
  /** The outermost of what the folder holds besides: installed packages, build output, `.env`. */
  readonly ignored: string[];
  readonly #readAt: number;
  readonly #watched: WorkingTree["watched"];

  /** `readAt` is when the reading of the tree began. */
  constructor(
    root: string,
    tree: string,
    entries: readonly TreeEntry[],
    readAt: number,
    watched?: WorkingTree["watched"],
  ) {
    this.root = root;
    this.tree = tree;
    this.files = new Set(filesIn(entries));
    this.folders = foldersOf(this.files);
    const present = new Set([...this.folders].flatMap((folder) => namesIn(root, folder)));
    this.missing = [...this.files].filter((name) => !present.has(name));
    this.ignored = [...present].filter((name) => !this.files.has(name) && !this.folders.has(name) && name !== ".git");
    this.#readAt = readAt;
    this.#watched = watched;
  }

  /** The files and folders that have been written since the tree was read. */
  async touched(): Promise<{ files: string[]; folders: string[] }> {
    const reported = await this.#watched?.moved();
    const moved = new Set(reported);
    const mayBeNewer = (name: string) => !reported || moved.has(name) || !this.#watched?.names.has(name);
    const missing = new Set(this.missing);
    const isNewer = (name: string) => (statsOf(pathOf(this.root, name))?.ctimeMs ?? Infinity) > this.#readAt;
    return {
      files: [...this.files].filter((name) => mayBeNewer(name) && !missing.has(name) && isNewer(name)),
      folders: [...this.folders].filter((name) => statsOf(pathOf(this.root, name)) && isNewer(name)),
    };
  }
}
