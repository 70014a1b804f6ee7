import { existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../trees/git.js";
import { holdsPackages, installedFolders, mirrorPackages } from "./node-modules.js";
import { removeFolder } from "./sweep.js";
import type { Workspace } from "./workspace.js";

/** These installers write into a package's folder even where that is a link. npm and pnpm replace the link. */
const WRITES_THROUGH_LINKS = /(^|\/)(yarn\.lock|bun\.lockb?)$/;

/**
 * Runs a setup command with the user's installed packages in sight, and out of an installer's reach.
 * Those of the repository's top stand one folder up meanwhile. Those of its packages stand in their own places.
 */
export async function withPackagesLent<T>(
  workspace: Workspace,
  env: Environment,
  setUp: (env: Environment) => Promise<T>,
): Promise<T> {
  const { origin, root, entries } = workspace;
  const above = join(root, "../node_modules");
  const copy = entries.some(({ name }) => WRITES_THROUGH_LINKS.test(name));
  const links = installedFolders(workspace).flatMap((path) => {
    const isTop = path === "node_modules";
    const made = mirrorPackages(workspace, join(origin.root, path), isTop ? above : join(root, path), {
      forInstaller: true,
      copy: copy && !isTop,
    });
    if (!isTop) workspace.borrowedForSetup = true;
    return isTop ? [] : made.map((link) => ({ link, stamp: stampOf(link) }));
  });
  try {
    return await setUp(existsSync(above) ? { ...env, PATH: `${env.PATH}:${join(above, ".bin")}` } : env);
  } finally {
    removeFolder(above);
    // After an install, a package that the change no longer asks for must be missing.
    if (holdsPackages(join(root, "node_modules"))) {
      workspace.borrowedForSetup &&= copy;
      for (const { link, stamp } of links) if (stamp && stampOf(link) === stamp) rmSync(link, { force: true });
    }
  }
}

/** Changes when an installer replaces the link, even with one to the same place. */
function stampOf(link: string): number | undefined {
  const stats = lstatSync(link, { throwIfNoEntry: false });
  return stats?.isSymbolicLink() ? stats.ctimeMs : undefined;
}
