import { accessSync, constants, existsSync, lstatSync, type Stats, statSync } from "node:fs";
import { join, posix } from "node:path";
import { errorCode } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import { LITTER } from "@counterfoil/runners/internal";
import { folderOf, fromBytes, nulSeparated, nulTerminated, toBytes } from "./git.js";
import { EXACT_STAT, keepIndex, type Recalled, recallIndex } from "./kept-index.js";
import type { Repository } from "./repository.js";
import { type Store, SUBMODULE, type TreeEntry } from "./store.js";

/** Never part of a change while untracked, whether or not a .gitignore says so. */
const INSTALLED = [...LITTER, "counterfoil-trial-*/"];

/** A place where a commit would not hold what is on disk. */
export interface Gap {
  path: string;
  /**
   * `unreadable`: a folder, whose tracked files are taken to be as the index has them.
   * `uncommitted`: a submodule with edits of its own. The tree pins a stand-in commit that holds them.
   */
  reason: "unreadable" | "uncommitted";
}

export interface WorkingTree {
  tree: string;
  /** With paths from the root. */
  gaps: Gap[];
  /** Files that git can watch, which is far quicker than we can: `moved` names any that may have been written. */
  watched?: { names: ReadonlySet<string> } & Pick<Recalled, "moved">;
}

export interface ReadingOptions {
  virtualEnvs?: readonly string[];
  /** Reads every file, even one that an earlier reading shows to be unchanged. */
  rehash?: boolean;
}

/** Fewer files than this are read sooner than an index is looked through. */
const WORTH_KEEPING = 1000;

/**
 * Stores what `git add --all` would: tracked files as they are on disk, and untracked ones that no .gitignore
 * excludes. The user's index gives only the names, since its flags and cached times can hide an edit.
 */
export function storeWorkingTree(
  store: Store,
  root: string,
  repository: Repository | undefined,
  { virtualEnvs = [], rehash = false }: ReadingOptions = {},
): Promise<WorkingTree> {
  const readAt = Date.now();
  return store.withIndex(repository?.git ?? store.git.with({ GIT_WORK_TREE: root }, root), async (git, index) => {
    const [listed = "", recalled] = await Promise.all([
      repository?.git.run(["ls-files", "-z", "--stage", "-t"]),
      repository && !rehash ? recallIndex(git, repository, index) : undefined,
    ]);
    const staged = nulSeparated(listed);
    const tracked = repository && (await addTracked(git, repository, staged, recalled?.records));
    const untracked = await addUntracked(git, repository, virtualEnvs);
    const unreadable = new Set([...(tracked?.unreadable ?? []), ...untracked.unreadable]);
    const isOutermost = (path: string) => !unreadable.has(posix.dirname(path)) || path === ".";
    const gaps = [...unreadable].filter(isOutermost).map((path): Gap => ({ path, reason: "unreadable" }));
    const records: string[] = [];
    for (const { name, id } of [...(tracked?.submodules ?? []), ...untracked.repositories]) {
      const nested = await storeNested(store, join(root, fromBytes(name)), id, rehash);
      records.push(...nested.entries.map((each) => `${each.mode} ${each.id}\t${posix.join(name, each.name)}`));
      gaps.push(...nested.gaps.map(({ path, reason }) => ({ path: posix.join(fromBytes(name), path), reason })));
    }
    if (records.length > 0) await git.run(["update-index", "-z", "--index-info"], nulTerminated(records));
    const tree = await git.line(["write-tree"]);
    if (repository && staged.length >= WORTH_KEEPING) keepIndex(repository, index, readAt);
    return { tree, gaps, ...(tracked && recalled && { watched: { names: tracked.known, moved: recalled.moved } }) };
  });
}

const nameIn = (record: string) => record.slice(record.indexOf("\t") + 1);

/** `records` are the user's, and `recalled` those that our index starts with. */
async function addTracked(git: Git, repository: Repository, records: string[], recalled = new Map<string, boolean>()) {
  const settings = diskSettings(repository);
  // Only a file that was as the user has staged it is known: the content of any other went with an earlier store.
  const known = new Set<string>();
  const entries: string[] = [];
  for (const record of records) {
    if (recalled.get(record) && recalled.delete(record)) known.add(nameIn(record));
    else entries.push(record.slice("H ".length));
  }
  const removals = Array.from(recalled.keys(), (record) => record.replace(/^. \d+/, "0"));
  if (removals.length + entries.length > 0)
    await git.run([...settings, "update-index", "-z", "--index-info"], nulTerminated([...removals, ...entries]));

  const top = toBytes(repository.root);
  const onDisk = (name: string) => Buffer.from(`${top}/${name}`, "latin1");
  const unreadable = lockedFolders(records.map(nameIn), onDisk);
  const isLocked = (name: string) => unreadable.some((folder) => name.startsWith(`${folder}/`));
  const pins = records.filter((record) => record.startsWith(SUBMODULE, "H ".length));
  const submodules = new Map(
    pins
      .filter((record) => statsOf(onDisk(nameIn(record)))?.isDirectory())
      .map((record) => [nameIn(record), record.split(" ")[2]]),
  );
  const sparse = records.filter((record) => record.startsWith("S ") && !statsOf(onDisk(nameIn(record))));
  const locked = unreadable.length > 0 ? records.filter((record) => isLocked(nameIn(record))) : [];
  // An entry in conflict cannot be marked, and `add` settles it.
  const leftAlone = [...sparse, ...locked, ...pins.filter((record) => submodules.has(nameIn(record)))]
    .filter((record) => !record.startsWith("M "))
    .map(nameIn);
  if (leftAlone.length > 0) {
    await git.run([...settings, "update-index", "--skip-worktree", "-z", "--stdin"], nulTerminated(leftAlone));
  }
  await git.run([...settings, "add", "--update"]);
  const pinned = [...submodules].map(([name, id]) => ({ name, id }));
  return { submodules: pinned, unreadable: unreadable.map(fromBytes), known };
}

async function addUntracked(git: Git, repository: Repository | undefined, virtualEnvs: readonly string[]) {
  const skipped = [...INSTALLED, ...virtualEnvs.map((path) => `/${path.replace(/[*?[\\]/g, "\\$&")}`)];
  const excludes = ["--exclude-per-directory=.gitignore", ...skipped.map((pattern) => `--exclude=${pattern}`)];
  const listed = await git.attempt(["ls-files", "-z", "--others", ...excludes]);
  if (!listed.ok) throw Git.failure(listed);
  const names = nulSeparated(listed.stdout);
  // A nested repository is listed with a final slash.
  const files = names.filter((name) => !name.endsWith("/"));
  // No checkout has converted these, so a setting must not either.
  const settings = [...diskSettings(repository), "-c", "core.autocrlf=false"];
  if (files.length > 0) {
    await git.run([...settings, "update-index", "--add", "--replace", "-z", "--stdin"], nulTerminated(files));
  }
  const warnings = listed.stderr.matchAll(/^warning: could not open directory '(.*?)\/?': [^\n]*$/gms);
  return {
    repositories: names
      .filter((name) => name.endsWith("/"))
      .map((name) => ({ name: name.slice(0, -1), id: undefined })),
    unreadable: Array.from(warnings, ([, path = "."]) => path),
  };
}

/** A submodule, which the index pins at `pinned`, or another repository within ours. Names start at `folder`. */
async function storeNested(
  store: Store,
  folder: string,
  pinned: string | undefined,
  rehash: boolean,
): Promise<{ entries: TreeEntry[]; gaps: Gap[] }> {
  if (isLockedFolder(folder)) return { entries: [], gaps: [{ path: "", reason: "unreadable" }] };
  const repository = existsSync(join(folder, ".git")) ? await store.borrowObjects(folder) : undefined;
  const head = await repository?.git.ask(["rev-parse", "HEAD", "HEAD^{tree}"]);
  const [commit, committed] = head?.split("\n") ?? [];
  const { tree, gaps } = await storeWorkingTree(store, folder, commit ? repository : undefined, { rehash });
  const pin = (id: string) => [{ name: "", mode: SUBMODULE, id }];
  if (commit && tree === committed) return { entries: pin(commit), gaps };
  if (!commit) {
    // With no commit to pin, its files count as ours. An empty folder is a submodule that is not checked out.
    const entries = await store.list(tree);
    if (pinned === undefined || entries.length === 0) return { entries: [...entries], gaps };
  }
  return { entries: pin(store.commit(tree)), gaps: [{ path: "", reason: "uncommitted" }, ...gaps] };
}

/** The outermost folders, on the way to these files, that cannot be listed or entered. */
function lockedFolders(names: readonly string[], onDisk: (name: string) => Buffer): string[] {
  const verdicts = new Map<string, boolean>([[".", false]]);
  const locked: string[] = [];
  const isOutOfSight = (folder: string): boolean => {
    let verdict = verdicts.get(folder);
    if (verdict !== undefined) return verdict;
    verdict = isOutOfSight(posix.dirname(folder));
    if (!verdict && isLockedFolder(onDisk(folder))) verdict = locked.push(folder) > 0;
    verdicts.set(folder, verdict);
    return verdict;
  };
  for (const name of names) isOutOfSight(folderOf(name));
  return locked;
}

function isLockedFolder(path: string | Buffer): boolean {
  try {
    accessSync(path, constants.R_OK | constants.X_OK);
    return false;
  } catch (error) {
    return errorCode(error) !== "ENOENT" && statsOf(path)?.isDirectory() === true;
  }
}

function statsOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function diskSettings(repository: Repository | undefined): string[] {
  // Some file systems call every file executable. Asking the disk, rather than core.fileMode, leaves nothing to set.
  const keepsModes = !repository || (statSync(join(repository.gitDir, "HEAD")).mode & 0o100) === 0;
  const settings = [`core.fileMode=${keepsModes}`, "core.sparseCheckout=false", "index.sparse=false"];
  return [...EXACT_STAT, ...settings.flatMap((setting) => ["-c", setting])];
}
