import { mkdirSync, mkdtempSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeFolder } from "@counterfoil/core/internal";
import type { View, Writes } from "@counterfoil/exec/internal";
import type { BuildCache } from "@counterfoil/runners/internal";
import type { Environment } from "../trees/git.js";
import type { Store } from "../trees/store.js";
import type { Origin } from "./disk.js";
import { type Ground, Layer } from "./layer.js";

/** What one launch needs of its workspace. */
export interface Footing {
  writable: string[];
  guarded: string[];
  view?: View;
  env?: Environment;
}

/** What a run stands on besides its tree. */
export interface Extras {
  /** By path from the project's folder. They replace the tree's files, and what any earlier run made of those. */
  files?: Readonly<Record<string, Uint8Array>>;
  /** What earlier runs wrote, the latest first. */
  earlier?: readonly Writes[];
  caches?: readonly BuildCache[];
}

/** Python takes its cached bytecode for a file's if both have the same size and the same second for their date. */
export function writeReplacement(path: string, bytes: Uint8Array, mode?: number): void {
  writeFileSync(path, bytes, { mode });
  const later = Date.now() / 1000 + 2;
  if (path.endsWith(".py")) utimesSync(path, later, later);
}

/** Where one run at a time sees a tree. */
export abstract class Workspace {
  readonly origin: Origin;
  readonly folder: string;
  /** For what one run needs and reports. It is emptied with each checkout. */
  readonly scratch: string;
  readonly layer: Layer;
  /** A file that has changed since then was written by a run. */
  readyAt: number;
  protected readonly store: Store;
  /** The repository's top, as the tests see it. */
  abstract readonly root: string;

  constructor(folder: string, store: Store, origin: Origin) {
    this.readyAt = statSync(dirname(folder)).birthtimeMs || Date.now();
    this.origin = origin;
    this.folder = folder;
    this.scratch = join(folder, "scratch");
    this.layer = new Layer(folder, store, origin.isBlind);
    this.store = store;
  }

  /** The project's folder, as the tests see it. */
  get dir(): string {
    return join(this.root, this.origin.prefix);
  }

  /** Leaves exactly this tree here, whatever an earlier run did. Returns whether `setup`, made earlier, still stands. */
  async checkout(tree: string, ground: Ground, setup?: string): Promise<boolean> {
    for (const each of [this.scratch, join(this.folder, "runs")]) {
      removeFolder(each);
      mkdirSync(each);
    }
    return this.show(await this.layer.update(tree, ground), ground, setup);
  }

  /** For what one launch writes, until the next checkout. */
  newRunFolder(): string {
    return mkdtempSync(join(this.folder, "runs/"));
  }

  protected abstract show(hasChanged: boolean, ground: Ground, setup: string | undefined): boolean;

  abstract footing(extras: Extras): Footing;

  /** Points each absolute path into the user's folders, within some text, at its counterpart here. */
  abstract redirect(text: string): string;

  /** Where to read, from outside, each folder that a run may have written. */
  abstract places(extras: Extras, writes: Writes | undefined): Writes;
}
