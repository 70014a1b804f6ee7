import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { CounterfoilError, realLocation, relativeInside, removeFolder } from "@counterfoil/core/internal";
import { type Confinement, Git } from "@counterfoil/exec";
import { unsafePathReason } from "@counterfoil/patch";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import { type Source, withSource } from "@counterfoil/trial";
import { scratchFolder } from "../conditions.js";
import { manifestPath } from "../corpus/open.js";
import { type CommitTask, type Conditions, Refusal } from "../model.js";
import { initBorrowing, objectFormatOf, objectsOf } from "./borrowing.js";
import { openEnvironment } from "./environments.js";
import { foldersOfClone, hiding, toolCaches } from "./out-of-sight.js";

/** The folder of git objects that holds a packed task's base. */
export const basesFolder = (root: string, { base }: RepositoryTask) =>
  join(realLocation(root), "bases", objectFormatOf(base.commit));

/** Where a task's clone should be. */
export const cloneOf = ({ repository }: RepositoryTask, { root, dir }: Pick<Conditions, "root" | "dir">) =>
  dir ?? resolve(realLocation(root), repository);

/** The folders that neither an agent nor its code may see. */
export async function secretsOf(manifest: RepositoryTask, conditions: Conditions): Promise<string[]> {
  const clone = cloneOf(manifest, conditions);
  // A task that an export wrote names its corpus as its repository, and that may lie in any other.
  const isOwnCorpus = manifest.extensions?.packed && manifest.repository === "." && conditions.dir === undefined;
  const folders = conditions.clones.get(clone) ?? (isOwnCorpus ? Promise.resolve([]) : foldersOfClone(clone));
  conditions.clones.set(clone, folders);
  return [...conditions.secrets, ...(await folders)];
}

/**
 * Opens the repository that has a task's base: the clone that the caller names, the corpus, or the task's clone. If the
 * task has an environment, that stands in for it. `work` also gets the sandbox for the task's tests.
 */
export async function withOrigin<T>(
  { id, manifest }: CommitTask,
  conditions: Conditions,
  work: (source: Source, confine: Confinement) => Promise<T>,
): Promise<T> {
  const { root, signal, scratch, share, withoutPackages } = conditions;
  const packed = conditions.dir === undefined ? manifest.extensions?.packed : undefined;
  const place = packed ? basesFolder(root, manifest) : cloneOf(manifest, conditions);
  if (!existsSync(place)) {
    const what = packed ? "packed base" : "repository";
    throw new CounterfoilError(
      "repository_not_found",
      `the ${what} of ${id} is not at ${place}; name a clone with --dir`,
    );
  }
  const unsafe = packed?.folder && unsafePathReason(packed.folder);
  if (unsafe) throw Refusal.of("path_outside_root", join(root, manifestPath(id)), `packed.folder: ${unsafe}`);

  const environment = withoutPackages ? undefined : manifest.extensions?.environment;
  const lender = () => (packed ? { objects: place, prefix: packed.folder } : objectsOf(new Git(place, { signal })));
  const built =
    environment &&
    (await openEnvironment({ environment, commit: manifest.base.commit, ...(await lender()) }, conditions));

  async function open<R>(use: (source: Source) => Promise<R>): Promise<R> {
    const at = (dir: string) => withSource({ dir, signal, scratch, blind: true }, use);
    if (built || !packed) return at(built ?? place);
    const top = scratchFolder(conditions);
    try {
      await initBorrowing(new Git(top, { signal }), join(top, ".git"), place, objectFormatOf(manifest.base.commit));
      mkdirSync(join(top, packed.folder), { recursive: true });
      return await at(join(top, packed.folder));
    } finally {
      removeFolder(top);
    }
  }

  const secrets = await secretsOf(manifest, conditions);
  const confined = (source: Source) => {
    // The tree covers the project's own folder, so what lies there needs no other cover.
    const top = join(source.dir, source.foldersAbove.at(-1) ?? "");
    const elsewhere = secrets.filter((path) => relativeInside(top, realLocation(path)) === undefined);
    const { hidden, ...rest } = hiding(conditions.confine, elsewhere);
    return work(source, { ...rest, hidden: [...hidden, ...toolCaches(source.dir).filter((path) => existsSync(path))] });
  };
  return share ? confined(await share(JSON.stringify([built ?? place, packed?.folder]), open)) : open(confined);
}
