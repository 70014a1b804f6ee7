// A check between two moments of one folder, such as the start and the end of an agent's turn.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Config } from "@counterfoil/receipts";
import { type Source, withSource } from "@counterfoil/trial";
import { isReceiptsFile } from "./receipts-folder.js";

/** The empty tree's id, by the length of the repository's ids. Git knows it without storing it. */
const EMPTY_TREES: Record<number, string> = {
  40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

/** Two trees from `keepTree`. */
export interface KeptTrees {
  store: string;
  base: string;
  /** The folder as it now is. */
  head: string;
  /** The rules, in place of the base's `counterfoil.json`. */
  config: Config;
}

export interface KeepOptions {
  dir: string;
  /** A folder outside the project, which the caller keeps for as long as it needs the tree. */
  store: string;
  /** The receipts folder, whose files are left out. */
  out: string;
  /** Keeps this commit's files instead of those on disk. */
  commit?: string;
  signal?: AbortSignal;
}

/** Keeps the project's files as they are now, and returns their tree's id. Equal files give equal ids. */
export function keepTree({ dir, store, out, commit, signal }: KeepOptions): Promise<string> {
  return withSource({ dir, store, signal }, async (source) => {
    const tree = commit === undefined ? await source.workingTree() : (await source.commit(commit)).tree;
    const isForeign = ({ path, mode }: { path: string; mode: string }) =>
      isReceiptsFile(source.dir, [out], path) || (mode === "160000" && isWorktree(join(source.dir, path)));
    const foreign = new Set((await source.list(tree)).filter(isForeign).map(({ path }) => path));
    return foreign.size === 0
      ? tree
      : source.graft(tree, EMPTY_TREES[tree.length] ?? tree, (path) => foreign.has(path));
  });
}

/** A kept tree, with the commit that is checked out. If there is no commit yet, the tree's id is used for it. */
export async function withCommit(source: Source, tree: string): Promise<{ commit: string; tree: string }> {
  return { commit: (await source.commit("HEAD").catch(() => undefined))?.commit ?? tree, tree };
}

/** A worktree inside the project looks like a submodule, but is another copy of the project. */
function isWorktree(folder: string): boolean {
  const mark = join(folder, ".git");
  if (!statSync(mark, { throwIfNoEntry: false })?.isFile()) return false;
  return existsSync(resolve(folder, readFileSync(mark, "utf8").replace(/^gitdir: |\n$/g, ""), "commondir"));
}
