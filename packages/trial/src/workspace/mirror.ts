// A copy of some folders, laid over each other, that is brought up to date by writing only what differs.
import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { removeFolder } from "@counterfoil/core/internal";
import { namesIn, pathOf, statsOf } from "./disk.js";

export interface MirrorRules {
  /** Undefined leaves the name out. `follow` copies what a link leads to, and `link` only points to the original. */
  treat?(name: string, source: Stats): "copy" | "follow" | "link" | undefined;
  /** What a copied link is to hold. */
  target?(name: string, target: Buffer): string | Buffer;
  /** Called for each file that is written. */
  adjust?(name: string): void;
}

const stampOf = (stats: Stats | undefined) =>
  stats && `${stats.ino} ${stats.isDirectory() ? stats.mode : stats.ctimeMs}`;

export class Mirror {
  readonly folder: string;
  /** For each file, a stamp of its source and of itself. */
  readonly #written = new Map<string, string>();
  #marked: Map<string, string | undefined> | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The first of `sources` that has a name decides what it is. */
  update(sources: readonly string[], rules: MirrorRules = {}, folder = "."): void {
    if (folder === ".") this.#marked = undefined;
    const here = pathOf(this.folder, folder);
    if (statsOf(here)?.isDirectory()) chmodSync(here, 0o755);
    else {
      removeFolder(here);
      mkdirSync(folder === "." ? this.folder : here, { recursive: true });
    }
    const unwanted = new Set(namesIn(this.folder, folder));
    for (const name of new Set(sources.flatMap((top) => namesIn(top, folder)))) {
      const top = sources.find((each) => statsOf(pathOf(each, name)));
      const stats = top === undefined ? undefined : statsOf(pathOf(top, name));
      const how = stats && (rules.treat ? rules.treat(name, stats) : "copy");
      if (top === undefined || !stats || !how) continue;
      unwanted.delete(name);
      const holders = sources.filter((each) => statsOf(pathOf(each, name))?.isDirectory());
      if (how === "follow") this.update([top], rules, name);
      else if (how === "copy" && stats.isDirectory()) this.update(holders, rules, name);
      else this.#place(name, top, stats, how === "link", rules);
    }
    for (const name of unwanted) removeFolder(pathOf(this.folder, name));
  }

  /** Notes the copy as it now is. */
  mark(): void {
    this.#marked = new Map(this.#walk(".").map((name) => [name, stampOf(statsOf(pathOf(this.folder, name)))]));
  }

  /** Removes what has been added since the mark. False if more than that would be needed. */
  returnToMark(): boolean {
    const marked = this.#marked;
    if (!marked || [...marked].some(([name, stamp]) => stampOf(statsOf(pathOf(this.folder, name))) !== stamp))
      return false;
    for (const name of this.#walk(".")) if (!marked.has(name)) removeFolder(pathOf(this.folder, name));
    return true;
  }

  /** Takes a file that was put back by hand as part of the mark again. */
  remark(name: string): void {
    if (this.#marked?.has(name)) this.#marked.set(name, stampOf(statsOf(pathOf(this.folder, name))));
  }

  #walk(folder: string): string[] {
    const inner = (name: string) => (statsOf(pathOf(this.folder, name))?.isDirectory() ? this.#walk(name) : []);
    return namesIn(this.folder, folder).flatMap((name) => [name, ...inner(name)]);
  }

  #place(name: string, top: string, stats: Stats, asLink: boolean, { target, adjust }: MirrorRules): void {
    const [from, to] = [pathOf(top, name), pathOf(this.folder, name)];
    const stamps = () => `${stampOf(stats)} ${stampOf(statsOf(to))}`;
    if (this.#written.get(name) === stamps()) return;
    removeFolder(to);
    try {
      if (asLink) symlinkSync(from, to);
      else if (stats.isSymbolicLink())
        symlinkSync((target ?? ((_, held) => held))(name, readlinkSync(from, "buffer")), to);
      else if (stats.isFile()) {
        copyFileSync(from, to, constants.COPYFILE_FICLONE);
        adjust?.(name);
        // One that is written again must look new to a build that goes by dates.
        if (!this.#written.has(name)) utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
      }
    } catch (error) {
      // The tests could not have read it either.
      if (Object(error).code !== "EACCES" && Object(error).code !== "ENOENT") throw error;
    }
    this.#written.set(name, stamps());
  }
}
