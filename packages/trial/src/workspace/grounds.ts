// Keeps track of the user's folder while runs stand on it.
import { staleState } from "@counterfoil/runners/internal";
import { fromBytes, toBytes } from "../trees/git.js";
import type { Store } from "../trees/store.js";
import { withSubmodules } from "../trees/submodules.js";
import { storeWorkingTree, type WorkingTree } from "../trees/working-tree.js";
import { Disk, holdsPackages, namesIn, type Origin } from "./disk.js";
import type { Ground } from "./layer.js";

type Reading = WorkingTree & { readAt: number };

export class Grounds {
  readonly #store: Store;
  readonly #origin: Origin;
  readonly #pinned = new Set<string>();
  #reading: Promise<Reading> | undefined;
  #ground: Promise<Ground> | undefined;

  constructor(store: Store, origin: Origin) {
    this.#store = store;
    this.#origin = origin;
  }

  /** Reads the folder anew. Later runs stand on what is found. */
  read(rehash = false): Promise<Reading> {
    const readAt = Date.now() + 1;
    const { root, virtualEnvs } = this.#origin;
    const stored = storeWorkingTree(this.#store, root, this.#store.repository, { virtualEnvs, rehash });
    this.#reading = stored.then((working) => ({ ...working, readAt }));
    this.#ground = undefined;
    return this.#reading;
  }

  reading(): Promise<Reading> {
    return this.#reading ?? this.read();
  }

  pin(names: Iterable<string>): void {
    for (const name of names) this.#pinned.add(name);
  }

  current(): Promise<Ground> {
    const reading = this.reading();
    this.#ground ??= reading.then(async ({ tree, readAt, watched }) => {
      const { root } = this.#origin;
      const filled = await withSubmodules(this.#store, root, tree);
      const disk = new Disk(root, filled.tree, filled.entries, readAt, watched);
      const inside = (path: string) => namesIn(root, toBytes(path)).map(fromBytes);
      const stale = staleState(disk.ignored.map(fromBytes), (path) => disk.files.has(toBytes(path)), inside);
      const nested = disk.ignored.filter((name) => name.endsWith("/.git"));
      const unseen = disk.ignored.filter((name) => this.#origin.isBlind && !holdsPackages(this.#origin, name));
      return { disk, pinned: this.#pinned, hidden: [...stale.map(toBytes), ...nested, ...unseen] };
    });
    return this.#ground;
  }

  /**
   * Whether the user has edited a file that a run on this ground could see. If so, later runs take every file from the
   * tree, so that the user can go on working.
   */
  async hasShifted({ disk }: Ground, pinned: ReadonlySet<string>): Promise<boolean> {
    const { files, folders } = await disk.touched();
    const known = new Set(disk.ignored);
    const isNew = (name: string) =>
      !disk.files.has(name) && !disk.folders.has(name) && !known.has(name) && name !== ".git";
    const isEdited = files.some((name) => !pinned.has(name));
    const arrivals = folders.flatMap((folder) => namesIn(disk.root, folder)).filter(isNew);
    if (!isEdited && arrivals.length === 0) return false;
    await this.read();
    const now = (await this.current()).disk;
    if (!isEdited && [...now.files].every((name) => disk.files.has(name))) return false;
    this.pin([...disk.files, ...now.files]);
    return true;
  }
}
