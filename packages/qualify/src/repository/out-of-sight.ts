// The places from which a solution could copy the fix or the hidden tests.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core/internal";
import { type Confinement, Git } from "@counterfoil/exec";

/** Every folder in which a clone keeps its history, or a checkout of a later commit. */
export async function foldersOfClone(clone: string): Promise<string[]> {
  if (!existsSync(clone)) return [];
  const git = new Git(clone);
  const [own, worktrees, objects, remotes] = await Promise.all([
    git.ask(["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"]),
    git.ask(["worktree", "list", "--porcelain"]),
    git.ask(["count-objects", "-v"]),
    git.ask(["remote", "-v"]),
  ]);
  const places = /^(?:worktree|alternate:) (.+)$|\t(?:file:\/\/)?(\/.+) \(fetch\)$/gm;
  const listed = Array.from(`${worktrees}\n${objects}\n${remotes}`.matchAll(places), ([, one, other]) => one ?? other);
  return [...(own?.split("\n") ?? []), ...listed].filter((path) => path !== undefined);
}

/** Tools keep what they made of the clone's latest code among its packages. */
export const toolCaches = (dir: string) =>
  [".cache", ".vite", ".vitest"].map((name) => join(dir, "node_modules", name));

/** The outermost of these paths that exist, as real paths. */
export function outermost(paths: readonly string[]): string[] {
  const all = [...new Set(paths.filter((path) => existsSync(path)).map(realLocation))];
  return all.filter((path) => !all.some((outer) => outer !== path && relativeInside(outer, path) !== undefined));
}

export const hiding = (confine: Confinement, paths: readonly string[]): Confinement => ({
  ...confine,
  hidden: outermost([...confine.hidden, ...paths]),
});
