import { lstatSync, readdirSync } from "node:fs";
import { type Entry, readEntry } from "@counterfoil/snapshot/internal";
import { ancestors, locate, type RawPath, readable } from "./paths.js";
import { isFolder, type UndoStep } from "./steps.js";
import { verifiedPath } from "./store.js";

export type Decision = "do" | "skip" | { code: string; cause: string };

export const sameContent = (a: Entry | null, b: Entry | null) => a?.type === b?.type && a?.digest === b?.digest;
const same = (a: Entry | null, b: Entry | null) => sameContent(a, b) && (a?.mode === b?.mode || a?.type === "symlink");

/** The disk as it is, overlaid with what a dry run would have done to it. */
export class Disk {
  readonly #root: string;
  readonly #pretended = new Map<RawPath, Entry | null>();

  constructor(root: string) {
    this.#root = root;
  }

  pretend(path: RawPath, entry: Entry | null): void {
    this.#pretended.set(path, entry);
  }

  /** Only call this once `obstacle` has found none. */
  entry(path: RawPath): Entry | null {
    if (this.#pretended.has(path)) return this.#pretended.get(path) ?? null;
    return ancestors(path).some((each) => this.#replaced(each)) ? null : readEntry(locate(this.#root, path));
  }

  /** The first thing on the way to `path` that is not a real folder. */
  obstacle(path: RawPath): { path: RawPath; isLink: boolean } | undefined {
    for (const folder of ancestors(path)) {
      const pretended = this.#pretended.get(folder);
      if (pretended && !isFolder(pretended)) return { path: folder, isLink: pretended.type === "symlink" };
      if (this.#replaced(folder)) return undefined;
      const stats = lstatSync(locate(this.#root, folder), { throwIfNoEntry: false });
      if (!stats) return undefined;
      if (!stats.isDirectory()) return { path: folder, isLink: stats.isSymbolicLink() };
    }
    return undefined;
  }

  /** How many hard links a regular file has; 0 for anything else. */
  namesOfFile(path: RawPath): number {
    const stats = lstatSync(locate(this.#root, path), { throwIfNoEntry: false });
    return stats?.isFile() ? stats.nlink : 0;
  }

  isEmpty(folder: RawPath): boolean {
    const names = readdirSync(locate(this.#root, folder), "latin1");
    return names.every((name) => this.#pretended.get(`${folder}/${name}`) === null);
  }

  /** Whether what is on disk beneath this path no longer counts. */
  #replaced(path: RawPath): boolean {
    if (!this.#pretended.has(path)) return false;
    const onDisk = () => lstatSync(locate(this.#root, path), { throwIfNoEntry: false });
    return !isFolder(this.#pretended.get(path) ?? null) || !onDisk()?.isDirectory();
  }
}

/** Whether a step is still to be done, needs no doing, or must be refused. `steps` are all of this undo, by path. */
export function decide(step: UndoStep, disk: Disk, steps: Map<RawPath, UndoStep[]>): Decision {
  const { path, left, wanted } = step;
  // On a second try, a path may already hold what a later step puts there.
  const isFinal = (at: RawPath) => {
    const last = steps.get(at)?.at(-1);
    return last !== undefined && same(disk.entry(at), last.wanted);
  };
  const obstacle = disk.obstacle(path);
  if (obstacle) {
    if (!wanted && isFinal(obstacle.path)) return "skip";
    const name = readable(obstacle.path);
    if (obstacle.isLink) return { code: "through_symlink", cause: `${name} is now a link, which is never followed` };
    return wanted ? { code: "changed_since", cause: `${name} is no longer a folder` } : "skip";
  }
  const now = disk.entry(path);
  if (same(now, wanted) || isFinal(path)) return "skip";
  // A folder that holds anything else stays, and one that is there again serves, whatever its mode.
  if (isFolder(left) && !wanted) return isFolder(now) && disk.isEmpty(path) ? "do" : "skip";
  if (!left && isFolder(wanted) && isFolder(now)) return "skip";
  if (!same(now, left)) return { code: "changed_since", cause: "it has changed since the receipt was written" };
  if (step.after !== undefined) return wayBack(step.after, disk, steps);
  if (!wanted || isFolder(wanted) || sameContent(left, wanted)) return "do";
  const kept = verifiedPath(wanted);
  if (kept && left?.type === "file" && wanted.type === "file" && disk.namesOfFile(path) > 1) {
    const cause = `it is a hard link, which replacing it would split; to restore all of its names, write ${kept} into it`;
    return { code: "attributes_not_kept", cause };
  }
  if (kept) return "do";
  const cause = wanted.digest === null ? `a ${wanted.type} cannot be kept` : "its earlier content was not kept";
  return { code: "not_kept", cause };
}

/** A renamed file goes only if it can return to its old name. */
function wayBack(source: RawPath, disk: Disk, steps: Map<RawPath, UndoStep[]>): Decision {
  const wanted = steps.get(source)?.at(-1)?.wanted ?? null;
  const obstacle = disk.obstacle(source)?.path;
  const now = obstacle === undefined ? disk.entry(source) : null;
  if (same(now, wanted)) return "do";
  const inTheWay = obstacle ?? (now ? source : undefined);
  if (inTheWay !== undefined && !steps.get(inTheWay)?.some((step) => !step.wanted)) {
    return { code: "changed_since", cause: `its old name, ${readable(source)}, is taken` };
  }
  return wanted && verifiedPath(wanted) ? "do" : { code: "not_kept", cause: "it is the only copy of what was renamed" };
}
