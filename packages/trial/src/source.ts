import { isUtf8 } from "node:buffer";
import { mkdirSync, mkdtempSync, realpathSync, statSync } from "node:fs";
import { basename, join, posix, relative } from "node:path";
import { CounterfoilError, couldNot, makeScratchFolder, removeFolder, UsageError } from "@counterfoil/core/internal";
import { type FilePatch, unsafePathReason } from "@counterfoil/patch";
import type { Tree } from "@counterfoil/runners";
import { runTests } from "./run-tests.js";
import type { Site } from "./stage.js";
import { Suite, type SuiteOptions } from "./suite.js";
import type { TestOptions, TestRun } from "./test-run.js";
import { type Applied, applyPatch } from "./trees/apply.js";
import { excludedNames } from "./trees/excluded.js";
import { fromBytes, toBytes } from "./trees/git.js";
import { History } from "./trees/history.js";
import { storeIndex } from "./trees/index-tree.js";
import { type Commit, findRepository, mergeBase, type Repository, resolveCommit } from "./trees/repository.js";
import { ABSENT, type EntryChange, findEntry, Store, type TreeEntry } from "./trees/store.js";
import { withSubmodules } from "./trees/submodules.js";
import type { Gap } from "./trees/working-tree.js";
import { checkOutWhole } from "./workspace/conversions.js";
import { CopiedWorkspace } from "./workspace/copied.js";
import type { Origin } from "./workspace/disk.js";
import { WorkspacePool } from "./workspace/pool.js";
import { findVirtualEnvs } from "./workspace/python.js";

export interface SourceOptions {
  /** The project's folder: in a git repository, or a plain folder. */
  dir: string;
  /** Takes `dir` as a plain folder even if a repository holds it. */
  plain?: boolean;
  /**
   * A folder, outside the project, that takes the objects of new trees and is left in place. A later call with the
   * same folder can open those trees. The caller removes it.
   */
  store?: string;
  /** The real path of a folder in which to make the workspaces. Default: `TMPDIR`. */
  scratch?: string;
  /** Lets a run see only its tree and the installed packages: no other ignored file, and no other commit. */
  blind?: boolean;
  /** Stops whatever is running. The call in progress then throws `interrupted`. */
  signal?: AbortSignal;
}

export interface TreeChange {
  /** From the project's folder; a path elsewhere in the repository starts with `../`. */
  path: string;
  /** The exact bytes, where they are not UTF-8. */
  pathBase64?: string;
  kind: "added" | "removed" | "modified" | "mode_changed";
  /** Git's modes, null on the side where the path is absent. */
  oldMode: string | null;
  newMode: string | null;
}

/**
 * Opens a project for trials, and removes every workspace once `work` has ended, however it ended.
 * Throws `cleanup_failed` if anything is left.
 */
export async function withSource<T>(options: SourceOptions, work: (source: Source) => Promise<T>): Promise<T> {
  const dir = realFolder(options.dir);
  const repository = options.plain ? undefined : await findRepository(dir, options.signal);
  const scratch = options.scratch ? mkdtempSync(join(options.scratch, "t")) : makeScratchFolder("trial");
  let source: Source | undefined;
  try {
    source = new Source(dir, repository, scratch, options.signal, options.store, options.blind);
    return await work(source);
  } finally {
    await source?.close().catch(() => {});
    removeFolder(scratch);
  }
}

function realFolder(dir: string): string {
  try {
    if (statSync(dir).isDirectory()) return realpathSync(dir);
  } catch (error) {
    throw couldNot(`open ${dir}`, error);
  }
  throw new CounterfoilError("not_a_folder", `${dir} is not a folder`);
}

/** Versions of one project, each named by its git tree id. Deriving one writes nothing of the user's. */
export class Source {
  /** The real path of the project's folder. */
  readonly dir: string;
  readonly #repository: Repository | undefined;
  readonly #origin: Origin;
  readonly #store: Store;
  readonly #site: Site;
  readonly #workspaces: WorkspacePool;
  #gaps: Gap[] = [];

  constructor(
    dir: string,
    repository: Repository | undefined,
    scratch: string,
    signal: AbortSignal | undefined,
    store?: string,
    isBlind?: boolean,
  ) {
    const root = repository?.root ?? dir;
    const prefix = relative(root, dir);
    this.dir = dir;
    this.#repository = repository;
    this.#origin = { root, prefix, virtualEnvs: findVirtualEnvs(root, prefix), isBlind };
    this.#store = new Store(join(scratch, "store"), repository, signal, store);
    this.#workspaces = new WorkspacePool(scratch, this.#store, this.#origin);
    this.#site = { pool: this.#workspaces, store: this.#store, signal };
  }

  /** Stops whatever is running. */
  get signal(): AbortSignal | undefined {
    return this.#site.signal;
  }

  get isRepository(): boolean {
    return this.#repository !== undefined;
  }

  /** Throws `not_a_repository`, `unknown_revision` or `shallow_clone`. */
  async commit(revision: string): Promise<Commit> {
    return resolveCommit(this.#requireRepository(), revision);
  }

  /**
   * The commit where two revisions parted. Also throws `no_merge_base`.
   * Without `other`, that is the uncommitted work: HEAD, with all that is being merged into it.
   */
  async mergeBase(one: string, other?: string): Promise<Commit> {
    return mergeBase(this.#requireRepository(), one, other);
  }

  /**
   * The files as they are on disk, less untracked ones that a .gitignore excludes or an installer made.
   * `rehash` reads every file, even one whose size, times and inode are as they were at an earlier reading.
   */
  async workingTree({ rehash = false } = {}): Promise<string> {
    const { tree, gaps } = await this.#workspaces.grounds.read(rehash);
    this.#gaps = gaps.map(({ path, reason }) => ({ path: this.#pathOf(toBytes(path)) || ".", reason }));
    return tree;
  }

  /** The tree that runs take the user's folder to hold: that of the latest `workingTree`. */
  async diskTree(): Promise<string> {
    return (await this.#workspaces.grounds.reading()).tree;
  }

  /** The outermost paths in the user's folder that are no part of that tree. A run sees them too. */
  async ignored(): Promise<string[]> {
    return (await this.#workspaces.grounds.current()).disk.ignored.map((name) => this.#pathOf(name));
  }

  /** Has every run get these files newly written, so that a build which goes by dates builds them again. */
  freshen(paths: readonly string[]): void {
    this.#workspaces.grounds.pin(paths.map((path) => toBytes(posix.join(this.#origin.prefix, path))));
  }

  /** What the latest `workingTree` could not read, or found uncommitted in a submodule. */
  get gaps(): readonly Gap[] {
    return this.#gaps;
  }

  /** The files as they are staged, in the index that a calling git hook was given. Throws `unmerged_index`. */
  async indexTree(): Promise<string> {
    return storeIndex(this.#store, this.#requireRepository());
  }

  /** `tree`, with its files in place of each submodule whose pinned commit is at hand. */
  async withSubmodules(tree: string): Promise<string> {
    return (await withSubmodules(this.#store, this.#origin.root, tree)).tree;
  }

  /** The folders above the project's, up to the repository's top, as `..`, `../..` and so on. */
  get foldersAbove(): string[] {
    const steps = this.#origin.prefix ? this.#origin.prefix.split("/") : [];
    return steps.map((_, index) =>
      Array(index + 1)
        .fill("..")
        .join("/"),
    );
  }

  /** Every file and link in a tree, with git's mode. */
  async list(tree: string): Promise<{ path: string; mode: string }[]> {
    return (await this.#store.list(tree)).map(({ name, mode }) => ({ path: this.#pathOf(name), mode }));
  }

  /** Git's id for the content of each file in a tree, by its path. */
  async versions(tree: string): Promise<Map<string, string>> {
    return new Map((await this.#store.list(tree)).map(({ name, id }) => [this.#pathOf(name), id]));
  }

  /**
   * A file's bytes as git stores them or, with `asOnDisk`, as a checkout by this user would write them.
   * `pathBase64` is that of a change, for a name that is not UTF-8.
   */
  async read(tree: string, path: string, { asOnDisk = false, pathBase64 = "" } = {}): Promise<Buffer | undefined> {
    const exact = pathBase64 ? Buffer.from(pathBase64, "base64").toString("latin1") : toBytes(path);
    const name = Buffer.from(posix.join(toBytes(this.#origin.prefix), exact), "latin1");
    const user = asOnDisk ? this.#repository?.git.with({ GIT_OBJECT_DIRECTORY: this.#store.objects }) : undefined;
    return this.#store.read(tree, name, user);
  }

  /** Sorted by path. A rename is a removal and an addition. */
  async changes(from: string, to: string): Promise<TreeChange[]> {
    return (await this.#store.diff(from, to)).map((change) => this.#describe(change));
  }

  /** The change as git's own patch, binary files included, for the paths under the project's folder. */
  async diff(from: string, to: string): Promise<Buffer> {
    const within = this.#origin.prefix ? [`--relative=${this.#origin.prefix}/`] : [];
    const patch = await this.#store.git.run(["diff-tree", "-p", "--binary", "--no-renames", ...within, from, to]);
    return Buffer.from(patch, "latin1");
  }

  /** `onto`, with each selected path as it is in `from`: added, replaced or removed. */
  async graft(onto: string, from: string, select: (path: string) => boolean): Promise<string> {
    const entries = (await this.#store.diff(onto, from)).map(({ after }) => after);
    const selected = entries.filter(({ name }) => select(this.#pathOf(name)));
    return selected.length === entries.length ? from : this.#store.update(onto, selected);
  }

  /** `tree`, with files written or, for null, removed. A file that exists keeps its executable bit. */
  async overlay(tree: string, files: Record<string, string | Uint8Array | null>): Promise<string> {
    const listed = await this.#store.list(tree);
    const entries = Object.entries(files).map(([path, content]): TreeEntry => {
      const reason = unsafePathReason(path);
      if (reason) throw new UsageError("unsafe_path", `cannot write ${path}: ${reason}`);
      const name = toBytes(posix.join(this.#origin.prefix, path));
      if (content === null) return { name, id: "", mode: ABSENT };
      const mode = findEntry(listed, name)?.mode === "100755" ? "100755" : "100644";
      return { name, mode, id: this.#store.write("blob", Buffer.from(content)) };
    });
    return this.#store.update(tree, entries);
  }

  /** `tree` with a parsed patch applied, or why it does not apply. */
  apply(tree: string, files: readonly FilePatch[]): Promise<Applied> {
    return applyPatch(this.#store, tree, files, this.#origin.prefix);
  }

  /** `text`, with the edits that lead from `from` to `to`. Where they clash with its own, they win. */
  merge(text: string, from: string, to: string): Promise<string> {
    return this.#store.merge(text, from, to);
  }

  /** Runs a test command on `tree`, in a sandbox. Calls that overlap get separate workspaces. */
  test(tree: string, options: TestOptions): Promise<TestRun> {
    return runTests(this.#site, tree, options);
  }

  /** The runs of one test command on the trees of this project. */
  suite(options: SuiteOptions): Suite {
    return new Suite(this.#site, this.#origin, options);
  }

  /** A tree as runners read it: the paths under the project's folder, and their bytes. */
  async files(tree: string): Promise<Tree> {
    const paths = (await this.#store.list(tree))
      .map(({ name }) => this.#pathOf(name))
      .filter((path) => !path.startsWith("../"));
    return { paths, read: (path) => this.read(tree, path) };
  }

  /** The lines of a tree's text files that hold one of these words. */
  async linesWith(tree: string, words: readonly string[]): Promise<{ path: string; text: string }[]> {
    const patterns = words.flatMap((word) => ["-e", word]);
    const { stdout } = await this.#store.git.attempt(["grep", "-z", "-I", "-F", "-w", ...patterns, tree]);
    return [...stdout.matchAll(/\w+:([^\0]*)\0([^\n]*)\n/g)].map(([, name = "", text = ""]) => ({
      path: this.#pathOf(name),
      text: fromBytes(text),
    }));
  }

  /** Throws `not_a_repository`. */
  history(): History {
    return new History(this.#requireRepository(), {
      nameOf: (path) => posix.join(this.#origin.prefix, path),
      pathOf: (name) => this.#pathOf(name),
    });
  }

  /** Those of these paths that the user's own git leaves out of a commit, by any of its lists of excludes. */
  async uncommittable(paths: readonly string[]): Promise<Set<string>> {
    if (!this.#repository || paths.length === 0) return new Set();
    const names = paths.map((path) => toBytes(posix.join(this.#origin.prefix, path)));
    return new Set((await excludedNames(this.#repository, names)).map((name) => this.#pathOf(name)));
  }

  /** Calls `work` with the path of the project's folder in a clean copy of `tree`. */
  async inspect<T>(tree: string, work: (dir: string) => T | Promise<T>): Promise<T> {
    const { root, prefix } = this.#origin;
    const folder = mkdtempSync(join(this.#workspaces.scratch, "copy-"));
    const copy = join(folder, basename(root) || "root");
    try {
      await checkOutWhole(this.#store, await withSubmodules(this.#store, root, tree), copy);
      mkdirSync(join(copy, prefix), { recursive: true });
      return await work(join(copy, prefix));
    } finally {
      removeFolder(folder);
    }
  }

  /**
   * Writes `tree` into `top`, an empty folder, with a copy of the installed packages and a repository of one commit.
   * Returns the project's folder there, and what points a path into the user's folder at its counterpart.
   */
  async checkOut(tree: string, top: string): Promise<{ dir: string; redirect(text: string): string }> {
    const folder = mkdtempSync(join(this.#workspaces.scratch, "copy-"));
    const copy = new CopiedWorkspace(folder, this.#store, this.#origin, false, undefined, top);
    await copy.checkout(tree, await this.#workspaces.grounds.current());
    removeFolder(folder);
    return { dir: copy.dir, redirect: (text) => copy.redirect(text) };
  }

  /** Gets a workspace ready for `tree`, so that the first run need not wait for it. */
  async prepare(tree: string): Promise<void> {
    (await this.#workspaces.borrow({ tree, env: process.env })).giveBack();
  }

  async close(): Promise<void> {
    await this.#store.close();
    this.#workspaces.close();
  }

  #requireRepository(): Repository {
    if (this.#repository) return this.#repository;
    throw new CounterfoilError("not_a_repository", `${this.dir} is not in a git repository, or is ignored by it`);
  }

  #pathOf(name: string): string {
    const { prefix } = this.#origin;
    return prefix ? posix.relative(`/${prefix}`, `/${fromBytes(name)}`) : fromBytes(name);
  }

  #describe({ before, after }: EntryChange): TreeChange {
    const [oldMode = null, newMode = null] = [before, after].map(({ mode }) => (mode === ABSENT ? null : mode));
    const kind = !oldMode ? "added" : !newMode ? "removed" : before.id === after.id ? "mode_changed" : "modified";
    const exact = Buffer.from(posix.relative(`/${toBytes(this.#origin.prefix)}`, `/${after.name}`), "latin1");
    const pathBase64 = isUtf8(exact) ? {} : { pathBase64: exact.toString("base64") };
    return { path: this.#pathOf(after.name), ...pathBase64, kind, oldMode, newMode };
  }
}
