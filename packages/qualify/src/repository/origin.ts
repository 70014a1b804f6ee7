import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CounterfoilError, realLocation, removeFolder } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import { unsafePathReason } from "@counterfoil/patch";
import type { RepositoryTask } from "@counterfoil/receipts";
import { type Source, withSource } from "@counterfoil/trial";
import { scratchFolder } from "../conditions.js";
import { manifestPath } from "../corpus/open.js";
import { type CommitTask, type Conditions, Refusal } from "../model.js";

export const objectFormatOf = (id: string) => (id.length === 64 ? "sha256" : "sha1");

/** The folder of git objects that holds a packed task's base. */
export const basesFolder = (root: string, { base }: RepositoryTask) =>
  join(realLocation(root), "bases", objectFormatOf(base.commit));

/** Where a task's clone should be. */
export const cloneOf = ({ repository }: RepositoryTask, { root, dir }: Pick<Conditions, "root" | "dir">) =>
  dir ?? resolve(realLocation(root), repository);

/** Opens the repository that has a task's base: the clone that the caller names, the corpus, or the task's clone. */
export async function withOrigin<T>(
  { id, manifest }: CommitTask,
  conditions: Conditions,
  work: (source: Source) => Promise<T>,
): Promise<T> {
  const { root, signal, scratch, share } = conditions;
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

  async function open<R>(use: (source: Source) => Promise<R>): Promise<R> {
    if (!packed) return withSource({ dir: place, signal, scratch }, use);
    const top = scratchFolder(conditions);
    try {
      await initBorrowing(new Git(top, { signal }), join(top, ".git"), place, objectFormatOf(manifest.base.commit));
      mkdirSync(join(top, packed.folder), { recursive: true });
      return await withSource({ dir: join(top, packed.folder), signal, scratch }, use);
    } finally {
      removeFolder(top);
    }
  }
  return share ? work(await share(JSON.stringify([place, packed?.folder]), open)) : open(work);
}

/** Makes an empty repository, whose own folder is `gitDir`, that can read a folder of objects. */
export async function initBorrowing(git: Git, gitDir: string, objects: string | undefined, format: string) {
  await git.run(["init", "--quiet", "--template=", `--object-format=${format}`]);
  if (objects) writeFileSync(join(gitDir, "objects/info/alternates"), `${objects}\n`);
}
