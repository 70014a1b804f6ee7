import { copyFileSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { relativeInside } from "@counterfoil/core";
import { fromBytes, toBytes } from "../trees/git.js";
import { LINK, type Store, type TreeEntry, writeGitFolder } from "../trees/store.js";
import { withSubmodules } from "../trees/submodules.js";
import { checkOutFiles, conversionSettings } from "./conversions.js";
import { canKeep, type Held, keep, takeKept } from "./kept.js";
import { onDisk, removeFolder, sweep } from "./sweep.js";

/** From here on, to keep a workspace saves more time than it costs. */
export const MANY_FILES = 2000;
const NOTHING: Held = { settings: "", entries: [], readyAt: 0, folders: {} };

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
  readonly scratch: string;
  /** For what runners build, which outlives each checkout. */
  readonly cache: string;
  /** The tree that is checked out, until it is lent to anyone. */
  untouchedTree: string | undefined;
  /** Whether packages that were lent to this run's setup still stand. */
  borrowedForSetup = false;
  readonly #folder: string;
  readonly #store: Store;
  readonly #index: string;
  #held: Held;
  #isConverted = false;
  /** The size of the files, where the last checkout found nearly all of them in place. */
  #bytes: number | undefined;

  constructor(folder: string, store: Store, origin: Origin) {
    this.origin = origin;
    this.root = join(folder, "tree", basename(origin.root) || "root");
    this.dir = join(this.root, origin.prefix);
    this.scratch = join(folder, "scratch");
    this.cache = join(folder, "cache");
    this.#folder = folder;
    this.#store = store;
    this.#index = join(folder, "index");
    this.#held = (store.repository && takeKept(origin.root, folder)) ?? NOTHING;
  }

  get entries(): readonly TreeEntry[] {
    return this.#held.entries;
  }

  /** Leaves exactly `wanted` here, whatever an earlier run did. */
  async checkout(wanted: string): Promise<void> {
    if (this.untouchedTree === wanted) return;
    const [{ tree, entries }, settings] = await Promise.all([
      withSubmodules(this.#store, this.origin.root, wanted),
      conversionSettings(this.#store.repository),
    ]);
    mkdirSync(dirname(this.root), { recursive: true });
    const [commit, , missing] = await Promise.all([
      this.#store.commit(tree),
      this.#store.git.with({ GIT_INDEX_FILE: this.#index }).run(["read-tree", tree]),
      this.#clearFor(entries, settings),
    ]);
    if (await checkOutFiles(this.#store, { root: this.root, index: this.#index }, missing)) this.#isConverted = true;
    mkdirSync(this.dir, { recursive: true });
    this.#redirectLinks(entries);
    this.#makeRepository(commit);
    const readyAt = lstatSync(join(this.root, ".git")).ctimeMs;
    this.#held = { settings, entries, readyAt, folders: this.#folderInodes(entries) };
    this.untouchedTree = wanted;
    this.borrowedForSetup = false;
  }

  /** Moves a big workspace to the user's cache, less all that a run left in it. Returns whether it did. */
  keepForLater(): boolean {
    // What a filter wrote may be a secret, or differ next time.
    const isWorthIt = this.#store.repository && this.entries.length >= MANY_FILES && !this.#isConverted;
    if (!isWorthIt || !canKeep(this.#folder)) return false;
    // The next checkout examines each file anyway, so here that is needed only to learn their size.
    const { bytes } = this.#sweep(this.entries, this.#bytes === undefined);
    for (const each of [this.scratch, this.cache, this.#index]) removeFolder(each);
    return keep(this.origin.root, this.#folder, this.#held, this.#bytes ?? bytes);
  }

  /** The place here that stands for an absolute path in the user's tree. */
  counterpart(path: string): string | undefined {
    const inner = isAbsolute(path) ? relativeInside(this.origin.root, path) : undefined;
    return inner === undefined ? undefined : join(this.root, inner);
  }

  get #top(): string {
    return `${toBytes(basename(this.root))}/`;
  }

  /** Removes all but the files that are already as `entries` has them, and returns the names that are then missing. */
  async #clearFor(entries: readonly TreeEntry[], settings: string): Promise<string[]> {
    // Attributes decide how every other file is written.
    const isAlike = settings === this.#held.settings && attributesOf(entries) === attributesOf(this.entries);
    const { spared, bytes } = this.#sweep(isAlike ? inBoth(this.entries, entries) : []);
    this.#bytes = spared.size >= 0.99 * entries.length ? bytes : undefined;
    removeFolder(this.scratch);
    for (const folder of [this.scratch, this.cache, this.root]) mkdirSync(folder, { recursive: true });
    const top = this.#top;
    return entries.map(({ name }) => name).filter((name) => !spared.has(top + name));
  }

  #sweep(wanted: readonly TreeEntry[], examine = true) {
    const top = this.#top;
    const files = new Set(wanted.map(({ name }) => top + name));
    return sweep(dirname(this.root), {
      files,
      since: examine ? this.#held.readyAt : undefined,
      folders: this.#held.folders,
    });
  }

  #folderInodes(entries: readonly TreeEntry[]): Record<string, number> {
    const [parent, top] = [toBytes(dirname(this.root)), this.#top];
    const folders = new Set(entries.map(({ name }) => name.slice(0, name.lastIndexOf("/") + 1)));
    return Object.fromEntries(
      [...folders].map((name) => [top + name, lstatSync(onDisk(`${parent}/${top}${name}`)).ino]),
    );
  }

  #redirectLinks(entries: readonly TreeEntry[]): void {
    for (const { name, mode } of entries) {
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

function attributesOf(entries: readonly TreeEntry[]): string {
  return JSON.stringify(entries.filter(({ name }) => name.endsWith(".gitattributes")));
}

/** Both lists are in git's order, which is that of their names. */
function inBoth(held: readonly TreeEntry[], wanted: readonly TreeEntry[]): TreeEntry[] {
  let at = 0;
  return wanted.filter(({ name, mode, id }) => {
    while ((held[at]?.name ?? name) < name) at++;
    const other = held[at];
    return other?.name === name && other.id === id && other.mode === mode;
  });
}
