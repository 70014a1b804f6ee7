import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Git, nulSeparated, nulTerminated, toBytes } from "./git.js";
import type { Repository } from "./repository.js";
import type { Store } from "./store.js";

/** Never part of a change while untracked, whether or not a .gitignore says so. */
const INSTALLED = ["node_modules", ".venv", "__pycache__/", ".pytest_cache/", "counterfoil-trial-*/"];

/**
 * Stores what `git add --all` would: tracked files as they are on disk, and untracked ones that no .gitignore
 * excludes. The user's index gives only the names, since its flags and cached times can hide an edit.
 */
export function storeWorkingTree(
  store: Store,
  root: string,
  repository: Repository | undefined,
  virtualEnvs: readonly string[],
): Promise<string> {
  return store.withIndex(repository?.git ?? store.git.with({ GIT_WORK_TREE: root }, root), async (git) => {
    if (repository) await addTracked(git, repository);
    const skipped = [...INSTALLED, ...virtualEnvs.map((path) => `/${path.replace(/[*?[\\]/g, "\\$&")}`)];
    const excludes = ["--exclude-per-directory=.gitignore", ...skipped.map((pattern) => `--exclude=${pattern}`)];
    const untracked = nulSeparated(await git.run(["ls-files", "-z", "--others", ...excludes]));
    // A nested repository is listed with a final slash, and goes in as a submodule.
    const names = nulTerminated(untracked.map((name) => name.replace(/\/$/, "")));
    // No checkout has converted these, so a setting must not either.
    const settings = [...diskSettings(repository), "-c", "core.autocrlf=false"];
    if (names) await git.run([...settings, "update-index", "--add", "--replace", "-z", "--stdin"], names);
    return git.line(["write-tree"]);
  });
}

async function addTracked(git: Git, repository: Repository): Promise<void> {
  const records = nulSeparated(await repository.git.run(["ls-files", "-z", "--stage", "-t"]));
  const settings = diskSettings(repository);
  const entries = records.map((record) => record.slice("H ".length));
  await git.run([...settings, "update-index", "-z", "--index-info"], nulTerminated(entries));

  const isOnDisk = (name: string) =>
    lstatSync(Buffer.from(`${toBytes(repository.root)}/${name}`, "latin1"), { throwIfNoEntry: false });
  const sparse = records
    .filter((record) => record.startsWith("S "))
    .map((record) => record.slice(record.indexOf("\t") + 1))
    .filter((name) => !isOnDisk(name));
  if (sparse.length > 0) {
    await git.run([...settings, "update-index", "--skip-worktree", "-z", "--stdin"], nulTerminated(sparse));
  }
  await git.run([...settings, "add", "--update"]);
}

function diskSettings(repository: Repository | undefined): string[] {
  // Some file systems call every file executable. Asking the disk, rather than core.fileMode, leaves nothing to set.
  const keepsModes = !repository || (statSync(join(repository.gitDir, "HEAD")).mode & 0o100) === 0;
  return ["-c", `core.fileMode=${keepsModes}`, "-c", "core.sparseCheckout=false", "-c", "index.sparse=false"];
}
