import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Git } from "@counterfoil/exec";
import { BlobReader } from "./blobs.js";
import { fromBytes, nulSeparated, toBytes } from "./git.js";
import { ABSENT, editTree, type Objects, type TreeEntry, writeObject } from "./objects.js";
import { findRepository, type Repository } from "./repository.js";

export { ABSENT, type TreeEntry };

/** Both sides of one changed name. An absent side has the mode `ABSENT`. */
export interface EntryChange {
  before: TreeEntry;
  after: TreeEntry;
}

export const [LINK, SUBMODULE] = ["120000", "160000"];

const LISTINGS_HELD = 4;
const DIFFS_HELD = 16;
const ISOLATED = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "core.attributesFile",
  GIT_CONFIG_VALUE_0: "/dev/null",
};
const AUTHOR = "Counterfoil <counterfoil@localhost> 946684800 +0000";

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
  readonly repository: Repository | undefined;
  readonly objects: string;
  /** The folders of the other repositories' objects that it reads. */
  readonly lentObjects: string[] = [];
  readonly objectFormat: string;
  readonly #folder: string;
  readonly #signal: AbortSignal | undefined;
  readonly #lenders = new Map<string, Promise<Repository | undefined>>();
  readonly #listings = new Map<string, Promise<readonly TreeEntry[]>>();
  readonly #diffs = new Map<string, Promise<readonly EntryChange[]>>();
  #blobs: BlobReader | undefined;
  #indexes = 0;

  /** New objects go to `kept`, if given, which outlives `folder` and may serve several processes at once. */
  constructor(folder: string, repository: Repository | undefined, signal: AbortSignal | undefined, kept?: string) {
    this.#folder = folder;
    this.#signal = signal;
    this.repository = repository;
    this.objects = join(kept === undefined ? folder : resolve(kept), "objects");
    this.objectFormat = repository?.objectFormat ?? "sha1";
    writeGitFolder(folder, this.objectFormat, undefined, "ref: refs/heads/none");
    mkdirSync(join(this.objects, "info"), { recursive: true, mode: 0o700 });
    if (repository) this.#readFrom(repository);
    // Outside a repository, attributes have never converted anything: the bytes on disk are the source.
    else writeFileSync(join(folder, "info/attributes"), "* -text -ident -working-tree-encoding\n");
    this.git = new Git(folder, { env: { ...ISOLATED, GIT_DIR: folder, GIT_OBJECT_DIRECTORY: this.objects }, signal });
  }

  /** Makes the objects of the repository whose top is `folder` readable here too. Undefined if there is none. */
  borrowObjects(folder: string): Promise<Repository | undefined> {
    const borrow = async () => {
      const lender = await findRepository(folder, this.#signal);
      if (lender?.root !== folder || lender.objectFormat !== this.objectFormat) return undefined;
      this.#readFrom(lender);
      return lender;
    };
    const borrowed = this.#lenders.get(folder) ?? borrow();
    this.#lenders.set(folder, borrowed);
    return borrowed;
  }

  /** The user's repository, and those within it that have been looked into. */
  async lenders(): Promise<Repository[]> {
    return [this.repository, ...(await Promise.all(this.#lenders.values()))].filter((each) => each !== undefined);
  }

  /** Calls `work` with an empty index of its own, so that calls may overlap. */
  async withIndex<T>(git: Git, work: (git: Git, index: string) => Promise<T>): Promise<T> {
    const index = join(this.#folder, `index-${this.#indexes++}`);
    try {
      return await work(git.with({ GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: this.objects }), index);
    } finally {
      rmSync(index, { force: true });
    }
  }

  async merge(...versions: [own: string, from: string, to: string]): Promise<string> {
    const files = versions.map((text) => {
      const path = join(this.#folder, `merge-${this.#indexes++}`);
      writeFileSync(path, text);
      return path;
    });
    const { ok, stdout } = await this.git.attempt(["merge-file", "--stdout", "--theirs", ...files]);
    // Git merges no text that it takes for binary.
    return ok ? fromBytes(stdout) : versions[0];
  }

  /** A commit of `tree` with no parent. The same tree always gives the same commit. */
  commit(tree: string): string {
    return this.write("commit", Buffer.from(`tree ${tree}\nauthor ${AUTHOR}\ncommitter ${AUTHOR}\n\nTrial\n`));
  }

  /** In the order of their names. */
  list(tree: string): Promise<readonly TreeEntry[]> {
    const listing = this.#listings.get(tree) ?? this.git.run(["ls-tree", "-r", "-z", tree]).then(parseListing);
    this.#listings.delete(tree);
    this.#listings.set(tree, listing);
    for (const oldest of [...this.#listings.keys()].slice(0, -LISTINGS_HELD)) this.#listings.delete(oldest);
    return listing;
  }

  /** Undefined where `tree` has no file at `path`. The user's git, if given, converts it as a checkout would. */
  async read(tree: string, path: string | Buffer, user?: Git): Promise<Buffer | undefined> {
    const entry = findEntry(await this.list(tree), toBytes(path));
    if (!entry || entry.mode === SUBMODULE) return undefined;
    if (user) return Buffer.from(await user.run(["cat-file", "--filters", `--path=${path}`, entry.id]), "latin1");
    return this.#readObject(entry.id);
  }

  readonly #readObject = (id: string): Promise<Buffer> => {
    this.#blobs ??= new BlobReader(this.git);
    return this.#blobs.read(id);
  };

  async close(): Promise<void> {
    await this.#blobs?.close();
  }

  #readFrom({ objects }: Repository): void {
    this.lentObjects.push(objects);
    const list = join(this.objects, "info/alternates");
    const listed = existsSync(list) ? readFileSync(list, "utf8").split("\n") : [];
    if (!listed.includes(objects)) appendFileSync(list, `${objects}\n`);
  }

  diff(from: string, to: string): Promise<readonly EntryChange[]> {
    const reversed = this.#diffs
      .get(`${to} ${from}`)
      ?.then((list) => list.map(({ before, after }) => ({ before: after, after: before })));
    const changes = this.#diffs.get(`${from} ${to}`) ?? reversed ?? this.#compare(from, to);
    this.#diffs.set(`${from} ${to}`, changes);
    for (const oldest of [...this.#diffs.keys()].slice(0, -DIFFS_HELD)) this.#diffs.delete(oldest);
    return changes;
  }

  async #compare(from: string, to: string): Promise<EntryChange[]> {
    if (from === to) return [];
    const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to];
    const records = nulSeparated(await this.git.run(args));
    return Array.from({ length: records.length / 2 }, (_, index) => {
      const [summary = "", name = ""] = records.slice(2 * index, 2 * index + 2);
      const [oldMode = "", newMode = "", oldId = "", newId = ""] = summary.slice(1).split(" ");
      return { before: { name, mode: oldMode, id: oldId }, after: { name, mode: newMode, id: newId } };
    });
  }

  /** Stores an object as it is, and gives its id. */
  readonly write: Objects["write"] = (type, body) => writeObject(this.objects, this.objectFormat, type, body);

  /** `tree` with these entries set, or removed. */
  async update(tree: string, entries: readonly TreeEntry[]): Promise<string> {
    return entries.length === 0 ? tree : editTree({ read: this.#readObject, write: this.write }, tree, entries);
  }
}

function parseListing(output: string): TreeEntry[] {
  return nulSeparated(output).map((record) => {
    const tab = record.indexOf("\t");
    const id = record.slice(record.lastIndexOf(" ", tab) + 1, tab);
    return { name: record.slice(tab + 1), mode: record.slice(0, ABSENT.length), id };
  });
}

export function findEntry(sorted: readonly TreeEntry[], name: string): TreeEntry | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle]?.name ?? name) < name) low = middle + 1;
    else high = middle;
  }
  return sorted[low]?.name === name ? sorted[low] : undefined;
}
