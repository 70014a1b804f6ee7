import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Finding } from "@counterfoil/core";
import type { FilePatch } from "@counterfoil/patch";
import type { Source, TreeChange } from "@counterfoil/trial/internal";
import { withPromotionLock } from "./journal.js";
import { leftAsTheyWere, type Replacement, replaceFiles, statOf } from "./replace-files.js";

export interface Promotion {
  source: Source;
  /** The user's files as the trial found them, and the same with the patch. */
  base: string;
  head: string;
  files: readonly FilePatch[];
  /** Whether a path is a file that we write to the receipts folder. */
  isOurs(path: string): boolean;
}

type Contents = Map<string, Buffer | undefined>;

const UNTRIED_CONTENT =
  "holds content that git does not store, such as a notebook's outputs or mixed line endings, and it would be lost; apply the patch by hand";

/** Writes the tested tree over the user's files, if they are still its base. Returns the reasons if it did not. */
export async function promote(promotion: Promotion): Promise<Finding[]> {
  const { source, base, head, isOurs } = promotion;
  const changes = await source.changes(base, head);
  const { replacements, untried } = await planReplacements(promotion, changes);
  // Looked at last, to leave the least time for an edit to slip in.
  const edited = (await source.changes(base, await source.workingTree())).filter(({ path }) => !isOurs(path));
  const refusals = await withPromotionLock(source.dir, () => {
    const moved = edited.length > 0 ? edited : replacements.filter((each) => hasMoved(source.dir, each));
    if (moved.length > 0) {
      return moved.map(({ path }) => refusal("source_moved", path, "changed during the trial; try the proposal again"));
    }
    const lost = [
      ...untried.map((path) => refusal("content_not_tried", path, UNTRIED_CONTENT)),
      ...obstacles(source.dir, changes),
    ];
    if (lost.length > 0) return lost;
    return replaceFiles(source.dir, replacements).map(({ path, cause }) =>
      refusal("attributes_not_kept", path, `cannot be replaced as it is: ${cause}`),
    );
  });
  return refusals.map((each, index) =>
    index === 0 ? { ...each, message: `${each.message}; ${leftAsTheyWere(changes)}` } : each,
  );
}

function refusal(code: string, path: string, cause: string): Finding {
  return { code, severity: "error", path, message: `not promoted: ${path} ${cause}` };
}

/**
 * The patch was applied to files as git stores them. A file on disk must be in that form, or in the form that a
 * checkout gives it, and is replaced by the patched file in the same form. Any other file holds bytes that the trial
 * never saw.
 */
async function planReplacements({ source, base, head, files }: Promotion, changes: readonly TreeChange[]) {
  const existing = changes.filter(({ oldMode }) => oldMode).map(({ path }) => path);
  const written = changes.filter(({ newMode }) => newMode).map(({ path }) => path);
  const onDisk = filesIn(source.dir, existing);
  const [storedBefore, storedAfter] = [await stored(source, base, existing), await stored(source, head, written)];
  const converted = new Set(
    existing.filter((path) => onDisk.get(path) && !same(onDisk.get(path), storedBefore.get(path))),
  );
  const renames = new Map(files.flatMap(({ kind, path, from }) => (kind === "rename" && from ? [[path, from]] : [])));
  const likeOf = (path: string) => [renames.get(path), path].find((each) => each && onDisk.get(each));
  const isAsStored = (path: string) => likeOf(path) !== undefined && !converted.has(likeOf(path) ?? path);

  const needConverting = written.filter((path) => !isAsStored(path));
  const checkedOutAfter = await checkedOut(source, head, needConverting);
  const checkedOutBefore = await checkedOut(source, base, [...converted]);
  const modesOnly = new Set(changes.filter(({ kind }) => kind === "mode_changed").map(({ path }) => path));
  const oldModes = new Map(changes.map(({ path, oldMode }) => [path, oldMode]));
  const replacements = changes.map(({ path, newMode }): Replacement => {
    const [present, like] = [onDisk.get(path), likeOf(path)];
    const patched = (isAsStored(path) ? storedAfter : checkedOutAfter).get(path) ?? storedAfter.get(path);
    const executable = like && oldModes.get(like) === newMode ? undefined : newMode === "100755";
    return { path, present, like, executable, content: (modesOnly.has(path) && present) || patched };
  });
  const untried = [...converted].filter(
    (path) => !modesOnly.has(path) && !same(onDisk.get(path), checkedOutBefore.get(path)),
  );
  return { replacements, untried };
}

const same = (one?: Uint8Array, other?: Uint8Array) =>
  one && other ? Buffer.compare(one, other) === 0 : one === other;

async function stored(source: Source, tree: string, paths: readonly string[]): Promise<Contents> {
  return new Map(await Promise.all(paths.map(async (path) => [path, await source.read(tree, path)] as const)));
}

async function checkedOut(source: Source, tree: string, paths: readonly string[]): Promise<Contents> {
  return paths.length === 0 ? new Map() : source.inspect(tree, (copy) => filesIn(copy, paths));
}

function filesIn(dir: string, paths: readonly string[]): Contents {
  return new Map(paths.map((path) => [path, fileAt(join(dir, path))]));
}

const fileAt = (path: string) => (statOf(path)?.isFile() ? readFileSync(path) : undefined);

/** Git's view of a file misses an edit to what a filter strips. */
function hasMoved(dir: string, { path, present }: Replacement): boolean {
  return present !== undefined && !same(present, fileAt(join(dir, path)));
}

/** What the trial never saw, since git ignores it: a file that a new one would overwrite, or a link on the way. */
function obstacles(dir: string, changes: readonly TreeChange[]): Finding[] {
  const removed = new Set(changes.filter(({ kind }) => kind === "removed").map(({ path }) => path));
  const staysIn = (path: string): string[] =>
    statOf(join(dir, path))?.isDirectory()
      ? readdirSync(join(dir, path)).flatMap((name) => staysIn(`${path}/${name}`))
      : statOf(join(dir, path)) && !removed.has(path)
        ? [path]
        : [];
  return changes
    .filter(({ kind }) => kind === "added")
    .flatMap(({ path }) => {
      const inTheWay = staysIn(path);
      for (let part = dirname(path); part !== "."; part = dirname(part)) {
        if (statOf(join(dir, part))?.isDirectory() === false && !removed.has(part)) inTheWay.push(part);
      }
      const cause = `is new, and ${inTheWay[0]}, which the trial left out, is in its way`;
      return inTheWay.length > 0 ? refusal("path_occupied", path, cause) : [];
    });
}
