// The tree appears at the project's own path, over the user's folder. Nothing is copied, and nothing redirected.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { relativeInside, removeFolder } from "@counterfoil/core/internal";
import type { Writes } from "@counterfoil/exec/internal";
import { toBytes } from "../trees/git.js";
import type { Store } from "../trees/store.js";
import { keptFolder } from "./build-caches.js";
import { type Origin, statsOf } from "./disk.js";
import { type Extras, type Footing, Workspace, writeReplacement } from "./workspace.js";

export class OverlaidWorkspace extends Workspace {
  readonly root: string;
  readonly #bottom: string;

  /** `bottom` is the user's folder, or a copy of it where that cannot be overlaid. */
  constructor(folder: string, store: Store, origin: Origin, bottom: string) {
    super(folder, store, origin);
    this.root = origin.root;
    this.#bottom = bottom;
  }

  protected show(hasChanged: boolean): boolean {
    if (!hasChanged) return false;
    this.layer.addWhiteouts();
    if (this.origin.isBlind) return false;
    // Our list of lenders takes the place of the user's, so it must hold theirs.
    const objects = join(this.root, ".git/objects");
    const list = join(objects, "info/alternates");
    const theirs = existsSync(list) ? readFileSync(list, "utf8").split("\n").filter(Boolean) : [];
    for (const each of theirs)
      appendFileSync(join(this.layer.git, "objects/info/alternates"), `${resolve(objects, each)}\n`);
    return false;
  }

  footing({ files = {}, earlier = [], caches = [] }: Extras): Footing {
    const top = join(this.folder, "top");
    removeFolder(top);
    mkdirSync(join(top, this.origin.prefix), { recursive: true });
    for (const [path, bytes] of Object.entries(files)) {
      const name = join(this.origin.prefix, path);
      const mode = (statsOf(join(this.layer.files, name)) ?? statsOf(join(this.root, name)))?.mode;
      mkdirSync(dirname(join(top, name)), { recursive: true });
      writeReplacement(join(top, name), bytes, mode);
    }
    // Cargo would otherwise take what it built from these for newer than the tree's own files.
    if (caches.some(({ goesByDate }) => goesByDate))
      this.layer.renew(Object.keys(files).map((path) => toBytes(join(this.origin.prefix, path))));
    const git = join(this.root, ".git");
    const stacks = new Map([
      [this.root, [this.layer.files, this.#bottom]],
      [git, [this.layer.git]],
    ]);
    const [own, lenders] = this.origin.isBlind ? [[], []] : [[this.store.objects], this.store.lentObjects];
    if (lenders.includes(join(git, "objects")))
      stacks.set(join(git, "objects"), [join(this.layer.git, "objects"), join(git, "objects")]);
    const guarded = [...own, ...lenders.filter((each) => relativeInside(git, each) && !stacks.has(each))];
    const kept = caches.map(({ name, path, isShared }) => {
      const below = [...(isShared ? [keptFolder(name)] : []), path];
      return [path, { upper: this.#cacheOf(name), below }] as const;
    });
    const env = Object.fromEntries(caches.map(({ variable, path }) => [variable, path]));
    const view = { stacks, earlier, top: new Map([[this.root, top]]), kept: new Map(kept) };
    return { writable: [this.scratch], guarded, view, env };
  }

  redirect(text: string): string {
    return text;
  }

  places({ caches = [] }: Extras, writes: Writes = new Map()): Writes {
    return new Map([...writes, ...caches.map(({ name, path }) => [path, this.#cacheOf(name)] as const)]);
  }

  #cacheOf(name: string): string {
    return join(this.folder, "caches", name);
  }
}
