import { copyFileSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { relativeInside } from "@counterfoil/core";
import { fromBytes, type Git, nulTerminated, toBytes } from "../trees/git.js";
import { type Entry, LINK, type Store, writeGitFolder } from "../trees/store.js";
import { withSubmodules } from "../trees/submodules.js";
import { removeFolder, sweep } from "./sweep.js";

const AUTHOR = ["-c", "user.name=Counterfoil", "-c", "user.email=counterfoil@localhost"];

/** Where the user's files are. */
export interface Origin {
  /** The repository's top, or the plain folder. */
  root: string;
  /** The project's folder under it; empty for the top. */
  prefix: string;
  /** Python environments under `root`, the nearest to the project first. */
  virtualEnvs: string[];
}

/** A folder that holds one tree at a time. Moving to the next rewrites only what differs or was disturbed. */
export class Workspace {
  readonly origin: Origin;
  /** Stands for the repository's top, and has its name. */
  readonly root: string;
  /** Stands for the project's folder. */
  readonly dir: string;
  /** Beside the tree, for what one run needs; emptied with each checkout. */
  readonly aside: string;
  entries: Entry[] = [];
  /** The tree that is checked out, until it is lent to anyone. */
  untouchedTree: string | undefined;
  readonly #store: Store;
  readonly #git: Git;
  readonly #index: string;
  /** When the last checkout ended, by the file system's clock. */
  #readyAt = 0;

  constructor(folder: string, store: Store, origin: Origin) {
    this.origin = origin;
    this.root = join(folder, "tree", basename(origin.root) || "root");
    this.dir = join(this.root, origin.prefix);
    this.aside = join(folder, "aside");
    this.#store = store;
    this.#index = join(folder, "index");
    this.#git = store.git.with({ GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.#index }, this.root);
  }

  /** Leaves exactly `wanted` here, whatever an earlier run did. */
  async checkout(wanted: string): Promise<void> {
    if (this.untouchedTree === wanted) return;
    const { tree, entries } = await withSubmodules(this.#store, this.origin.root, wanted);
    mkdirSync(dirname(this.root), { recursive: true });
    const [commit, , missing] = await Promise.all([
      this.#store.git.line([...AUTHOR, "commit-tree", "-m", "Trial", tree]),
      this.#store.git.with({ GIT_INDEX_FILE: this.#index }).run(["read-tree", tree]),
      this.#clearFor(entries),
    ]);
    this.entries = entries;
    await this.#git.run(["checkout-index", "--force", "--index", "-z", "--stdin"], nulTerminated(missing));
    mkdirSync(this.dir, { recursive: true });
    this.#redirectLinks();
    this.#makeRepository(commit);
    this.#readyAt = lstatSync(join(this.root, ".git")).ctimeMs;
    this.untouchedTree = wanted;
  }

  /** Removes all but the files that are already as `entries` has them, and returns the names that are then missing. */
  async #clearFor(entries: readonly Entry[]): Promise<string[]> {
    const top = `${toBytes(basename(this.root))}/`;
    // Attributes decide how every other file is written.
    const same = attributesOf(entries) === attributesOf(this.entries) ? inBoth(this.entries, entries) : [];
    const spared = sweep(dirname(this.root), new Set(same.map(({ name }) => top + name)), this.#readyAt);
    removeFolder(this.aside);
    for (const folder of [this.aside, this.root]) mkdirSync(folder, { recursive: true });
    return entries.map(({ name }) => name).filter((name) => !spared.has(top + name));
  }

  /** The place here that stands for an absolute path in the user's tree. */
  counterpart(path: string): string | undefined {
    const inner = isAbsolute(path) ? relativeInside(this.origin.root, path) : undefined;
    return inner === undefined ? undefined : join(this.root, inner);
  }

  #redirectLinks(): void {
    for (const { name, mode } of this.entries) {
      const link = mode === LINK ? join(this.root, fromBytes(name)) : undefined;
      const target = link && lstatSync(link, { throwIfNoEntry: false }) && this.counterpart(readlinkSync(link));
      if (!link || !target) continue;
      unlinkSync(link);
      symlinkSync(target, link);
    }
  }

  /** Tests that call git find a repository of one commit, and never one further up. */
  #makeRepository(commit: string): void {
    const folder = join(this.root, ".git");
    writeGitFolder(folder, this.#store.objectFormat, this.#store.objects, commit);
    writeFileSync(join(folder, "info/exclude"), "node_modules\n.venv\n");
    copyFileSync(this.#index, join(folder, "index"));
  }
}

function attributesOf(entries: readonly Entry[]): string {
  return JSON.stringify(entries.filter(({ name }) => name.endsWith(".gitattributes")));
}

/** Both lists are in git's order, which is that of their names. */
function inBoth(held: readonly Entry[], wanted: readonly Entry[]): Entry[] {
  let at = 0;
  return wanted.filter(({ name, mode, id }) => {
    while ((held[at]?.name ?? name) < name) at++;
    const other = held[at];
    return other?.name === name && other.id === id && other.mode === mode;
  });
}
