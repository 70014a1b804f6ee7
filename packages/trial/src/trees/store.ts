import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Git, nulSeparated, nulTerminated, withoutGitVariables } from "./git.js";
import { findRepository, type Repository } from "./repository.js";

/** A file in a tree. `name` runs from the repository's top, one character per byte. */
export interface Entry {
  name: string;
  mode: string;
  id: string;
}

/** Both sides of one changed name. An absent side has the mode `ABSENT`. */
export interface EntryChange {
  before: Entry;
  after: Entry;
}

export const [ABSENT, LINK, SUBMODULE] = ["000000", "120000", "160000"];

/** The fewest files that git takes for a repository, borrowing the objects of another. */
export function writeGitFolder(folder: string, objectFormat: string, lender: string | undefined, head: string): void {
  for (const each of ["objects/info", "refs", "info"]) mkdirSync(join(folder, each), { recursive: true });
  const extensions = objectFormat === "sha1" ? "" : `[extensions]\nobjectFormat = ${objectFormat}\n`;
  writeFileSync(join(folder, "config"), `[core]\nrepositoryFormatVersion = ${extensions ? 1 : 0}\n${extensions}`);
  writeFileSync(join(folder, "HEAD"), `${head}\n`);
  if (lender) writeFileSync(join(folder, "objects/info/alternates"), `${lender}\n`);
}

/** A private repository that reads the user's objects and takes every new one. No user's setting reaches it. */
export class Store {
  readonly git: Git;
  readonly objects: string;
  readonly objectFormat: string;
  readonly #folder: string;
  readonly #signal: AbortSignal | undefined;
  readonly #lenders = new Map<string, Promise<void>>();
  #indexes = 0;

  constructor(folder: string, repository: Repository | undefined, signal: AbortSignal | undefined) {
    this.#folder = folder;
    this.#signal = signal;
    this.objects = join(folder, "objects");
    this.objectFormat = repository?.objectFormat ?? "sha1";
    writeGitFolder(folder, this.objectFormat, repository?.objects, "ref: refs/heads/none");
    // Outside a repository, attributes have never converted anything: the bytes on disk are the source.
    if (!repository) writeFileSync(join(folder, "info/attributes"), "* -text -ident -working-tree-encoding\n");
    const isolation = { GIT_DIR: folder, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    this.git = new Git(folder, { ...withoutGitVariables(process.env, /^GIT_EXEC_PATH$/), ...isolation }, signal);
  }

  /** Makes the objects of the repository at `folder` readable here too. */
  borrowObjects(folder: string): Promise<void> {
    const borrow = async () => {
      const lender = await findRepository(folder, this.#signal);
      if (lender) appendFileSync(join(this.objects, "info/alternates"), `${lender.objects}\n`);
    };
    const borrowed = this.#lenders.get(folder) ?? borrow();
    this.#lenders.set(folder, borrowed);
    return borrowed;
  }

  /** Lends `work` an empty index of its own, so that calls may overlap. */
  async withIndex<T>(git: Git, work: (git: Git) => Promise<T>): Promise<T> {
    const index = join(this.#folder, `index-${this.#indexes++}`);
    try {
      return await work(git.with({ GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: this.objects }));
    } finally {
      rmSync(index, { force: true });
    }
  }

  async list(tree: string): Promise<Entry[]> {
    return nulSeparated(await this.git.run(["ls-tree", "-r", "-z", tree])).map((record) => {
      const tab = record.indexOf("\t");
      const [mode = "", , id = ""] = record.slice(0, tab).split(" ");
      return { name: record.slice(tab + 1), mode, id };
    });
  }

  /** Undefined where `tree` has no file at `path`. The user's git, if given, converts it as a checkout would. */
  async read(tree: string, path: string, user?: Git): Promise<Buffer | undefined> {
    const listed = await this.git.run(["--literal-pathspecs", "ls-tree", "-z", tree, "--", path]);
    const [, id] = /^\d+ blob (\w+)\t/.exec(listed) ?? [];
    if (id === undefined) return undefined;
    const converted = user?.run(["cat-file", "--filters", `--path=${path}`, id]);
    return Buffer.from(await (converted ?? this.git.run(["cat-file", "blob", id])), "latin1");
  }

  async diff(from: string, to: string): Promise<EntryChange[]> {
    if (from === to) return [];
    const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to];
    const records = nulSeparated(await this.git.run(args));
    return Array.from({ length: records.length / 2 }, (_, index) => {
      const [summary = "", name = ""] = records.slice(2 * index, 2 * index + 2);
      const [oldMode = "", newMode = "", oldId = "", newId = ""] = summary.slice(1).split(" ");
      return { before: { name, mode: oldMode, id: oldId }, after: { name, mode: newMode, id: newId } };
    });
  }

  /** `tree` with these entries set, or removed. */
  async update(tree: string, entries: readonly Entry[]): Promise<string> {
    if (entries.length === 0) return tree;
    return this.withIndex(this.git, async (git) => {
      await git.run(["read-tree", tree]);
      const records = entries.map(({ mode, id, name }) => `${mode} ${id}\t${name}`);
      await git.run(["update-index", "-z", "--index-info"], nulTerminated(records));
      return git.line(["write-tree"]);
    });
  }
}
