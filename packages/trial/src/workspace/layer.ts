// The files in which a tree differs from the user's folder.
import { spawnSync } from "node:child_process";
import { existsSync, linkSync, lutimesSync, mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { removeFolder } from "@counterfoil/core/internal";
import { findEntry, type Store, SUBMODULE, type TreeEntry, writeGitFolder } from "../trees/store.js";
import { withSubmodules } from "../trees/submodules.js";
import { checkOutFiles } from "./conversions.js";
import { type Disk, filesIn, foldersOf, namesIn, pathOf, statsOf } from "./disk.js";

/** What the layer is to stand on, and to hide. */
export interface Ground {
  disk: Disk;
  /** Names that come from the tree even where the folder seems to have them right. */
  pinned: ReadonlySet<string>;
  /** Ignored names that a run must not see. */
  hidden: readonly string[];
}

export class Layer {
  readonly files: string;
  /** A repository of one commit, so that tests which call git never find the user's. */
  readonly git: string;
  entries: readonly TreeEntry[] = [];
  /** The names in the user's folder that the tree lacks. */
  removed = new Set<string>();
  readonly #folder: string;
  readonly #store: Store;
  readonly #isBlind: boolean;
  /**
   * The version of each file that has ever differed. One that is as the user has it again is still written anew, or a
   * build tool would see its old date, and keep what it built from another tree.
   */
  readonly #held = new Map<string, string | undefined>();
  #whiteouts: string[] = [];
  #state: unknown[] = [];

  constructor(folder: string, store: Store, isBlind = false) {
    this.files = join(folder, "layer");
    this.git = join(folder, "git");
    this.#folder = folder;
    this.#store = store;
    this.#isBlind = isBlind;
    mkdirSync(join(this.files, ".git"), { recursive: true });
    mkdirSync(this.git);
  }

  /** Returns whether anything had to change. */
  async update(wanted: string, { disk, pinned, hidden }: Ground): Promise<boolean> {
    const state = [wanted, disk, pinned.size];
    if (state.every((part, at) => part === this.#state[at])) return false;
    const store = this.#store;
    const { tree, entries } = await withSubmodules(store, disk.root, wanted);
    const index = join(this.git, "index");
    const commit = store.commit(tree);
    const [changes] = await Promise.all([
      store.diff(disk.tree, tree),
      store.git.with({ GIT_INDEX_FILE: index }).run(["read-tree", tree]),
    ]);
    const versionOf = (name: string) => {
      const entry = findEntry(entries, name);
      return entry && entry.mode !== SUBMODULE ? entry.mode + entry.id : undefined;
    };
    const differing = changes.map(({ after }) => after.name);
    // Attributes decide how every other file is written.
    const converted = differing.some((name) => name.endsWith(".gitattributes")) ? filesIn(entries) : [];
    const names = new Set([...this.#held.keys(), ...differing, ...disk.missing, ...pinned, ...converted]);
    const stale = converted.length > 0 ? [...names] : [...names].filter((name) => !this.#holds(name, versionOf(name)));

    this.#clear([...this.#whiteouts.splice(0), ...stale]);
    const written = stale.filter(versionOf);
    await checkOutFiles(store, { root: this.files, index }, written);
    for (const name of written) this.#dateApart(name, disk);
    for (const name of stale) this.#held.set(name, versionOf(name));
    this.removed = outermostGone(
      [...names, ...hidden].filter((name) => !versionOf(name)),
      entries,
      disk,
    );
    if (this.#isBlind) await this.#ownObjects(commit);
    writeGitFolder(this.git, store.objectFormat, this.#isBlind ? undefined : store.objects, commit);
    writeFileSync(join(this.git, "info/exclude"), "node_modules\n.venv\n");
    [this.entries, this.#state] = [entries, state];
    return true;
  }

  /** Has the next update write these files again. */
  renew(names: readonly string[]): void {
    for (const name of names) this.#held.set(name, "replaced");
    if (names.length > 0) this.#state = [];
  }

  /** Marks each removed name in the way that an overlay takes for "absent". */
  addWhiteouts(): void {
    const whiteout = join(this.#folder, "whiteout");
    for (const name of this.removed) {
      // A file has at most some 65,000 names.
      if (!existsSync(whiteout) || this.#whiteouts.length % 50_000 === 49_999) {
        removeFolder(whiteout);
        spawnSync("mknod", [whiteout, "c", "0", "0"], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
      }
      mkdirSync(pathOf(this.files, posix.dirname(name)), { recursive: true });
      linkSync(whiteout, pathOf(this.files, name));
      this.#whiteouts.push(name);
    }
  }

  /** A store that is only borrowed from would show every other tree, and the user's whole history. */
  async #ownObjects(commit: string): Promise<void> {
    const packs = join(this.git, "objects/pack");
    removeFolder(packs);
    mkdirSync(packs, { recursive: true });
    const git = this.#store.git.with({
      GIT_OBJECT_DIRECTORY: join(this.git, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(this.#store.objects),
    });
    await git.run(["pack-objects", "--quiet", "--revs", "--window=0", join(packs, "pack")], `${commit}\n`);
  }

  #holds(name: string, version: string | undefined): boolean {
    return this.#held.has(name) && this.#held.get(name) === version;
  }

  #clear(names: string[]): void {
    for (const name of names)
      if (!statsOf(pathOf(this.files, name))?.isDirectory()) removeFolder(pathOf(this.files, name));
    for (const folder of [...foldersOf(names)].sort().reverse()) {
      const isEmpty = statsOf(pathOf(this.files, folder))?.isDirectory() && namesIn(this.files, folder).length === 0;
      if (isEmpty) rmdirSync(pathOf(this.files, folder));
    }
  }

  /** Python takes its cached bytecode for a file's if both have the same size and were written in the same second. */
  #dateApart(name: string, { root }: Disk): void {
    const [ours, theirs] = [this.files, root].map((top) =>
      Math.floor((statsOf(pathOf(top, name))?.mtimeMs ?? 0) / 1000),
    );
    if (ours && ours === theirs && name.endsWith(".py")) lutimesSync(pathOf(this.files, name), ours + 1, ours + 1);
  }
}

/** A folder goes with its last file, unless the user keeps more than bytecode in it. */
function outermostGone(absent: string[], entries: readonly TreeEntry[], disk: Disk): Set<string> {
  if (absent.length === 0) return new Set();
  const files = new Set(filesIn(entries));
  const needed = foldersOf(files);
  const inUse = foldersOf(disk.ignored.filter((name) => !name.endsWith("/__pycache__")));
  const gone = absent.flatMap((name) => {
    let outer = name;
    for (let up = posix.dirname(name); !needed.has(up); up = posix.dirname(up)) {
      if (files.has(up)) return [];
      if (!inUse.has(up)) outer = up;
    }
    return needed.has(outer) ? [] : outer;
  });
  const all = new Set(gone);
  return new Set(gone.filter((name) => ![...foldersOf([name])].some((folder) => all.has(folder))));
}
