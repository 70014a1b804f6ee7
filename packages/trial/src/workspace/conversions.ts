import { chmodSync, constants, copyFileSync, lstatSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Git } from "@counterfoil/exec";
import { nulSeparated, nulTerminated, toBytes } from "../trees/git.js";
import type { Repository } from "../trees/repository.js";
import { type Store, type TreeEntry, writeGitFolder } from "../trees/store.js";

/** Git LFS would fetch what it lacks, so we copy its objects ourselves. */
const WITHOUT_LFS = ["filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.clean=", "filter.lfs.required=false"];
const AS_STORED = ["core.fileMode=true", "core.symlinks=true", "core.sparseCheckout=false", "core.ignoreCase=false"];
const SETTINGS = [...WITHOUT_LFS, ...AS_STORED].flatMap((setting) => ["-c", setting]);
const POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;
const MAX_POINTER_BYTES = 1024;

/** A folder to write files to, and the index that lists them. */
interface CheckoutRules {
  root: string;
  index: string;
}

/** Writes these files of the index as a checkout by this user would: with their line endings and their filters. */
export async function checkOutFiles(store: Store, { root, index }: CheckoutRules, names: string[]): Promise<void> {
  const { repository } = store;
  const place = { GIT_WORK_TREE: root, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: store.objects };
  const git = (repository?.git.with({ GIT_DIR: repository.gitDir }) ?? store.git).with(place, root);
  const write = async (batch: string[], ...settings: string[]) => {
    const args = [...SETTINGS, ...settings, "checkout-index", "--force", "--index", "-z", "--stdin"];
    if (batch.length > 0) await git.run(args, nulTerminated(batch));
  };
  if (!repository || names.length === 0) return write(names);

  const writeAll = async () => {
    const makesCrlf = /^(true|yes|on|1|)$/i.test((await repository.settings()).get("core.autocrlf") ?? "false");
    // Git leaves a file that the user wrote with LF as it is, and a script with CRLF would not start.
    const keepLf = makesCrlf
      ? await withLfOnDisk(git.with({ GIT_WORK_TREE: repository.root }, repository.root))
      : undefined;
    await write(keepLf ? names.filter((name) => !keepLf.has(name)) : names);
    await write(keepLf ? names.filter((name) => keepLf.has(name)) : [], "-c", "core.autocrlf=false");
  };
  const [filters] = await Promise.all([filtersOf(git, names), writeAll()]);

  const large = [...filters].filter(([, filter]) => filter === "lfs");
  const stores = large.length > 0 ? await Promise.all((await store.lenders()).map(largeFileStore)) : [];
  for (const [name] of large) fillPointer(Buffer.from(`${toBytes(root)}/${name}`, "latin1"), stores);
}

/** Writes a whole tree into a new folder, as a repository of one commit. */
export async function checkOutWhole(
  store: Store,
  { tree, entries }: { tree: string; entries: readonly TreeEntry[] },
  root: string,
) {
  const index = join(root, ".git/index");
  writeGitFolder(join(root, ".git"), store.objectFormat, store.objects, store.commit(tree));
  await store.git.with({ GIT_INDEX_FILE: index }).run(["read-tree", tree]);
  await checkOutFiles(
    store,
    { root, index },
    entries.map(({ name }) => name),
  );
}

async function filtersOf(git: Git, names: string[]): Promise<Map<string, string>> {
  const fields = nulSeparated(
    await git.run(["check-attr", "--cached", "-z", "--stdin", "filter"], nulTerminated(names)),
  );
  const filters = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) {
    const [name = "", , filter = ""] = fields.slice(at, at + 3);
    if (filter !== "unspecified" && filter !== "unset") filters.set(name, filter);
  }
  return filters;
}

async function withLfOnDisk(git: Git): Promise<Set<string>> {
  const records = nulSeparated(await git.run(["ls-files", "-z", "--eol"]));
  const names = records.filter((each) => /^\S+ +w\/lf /.test(each)).map((each) => each.slice(each.indexOf("\t") + 1));
  return new Set(names);
}

async function largeFileStore(repository: Repository): Promise<string> {
  const storage = (await repository.settings()).get("lfs.storage") ?? "lfs";
  return join(resolve(repository.commonDir, storage), "objects");
}

/** A pointer whose object was never fetched stays, as it does in the user's checkout. */
function fillPointer(path: Buffer, stores: string[]): void {
  const stats = lstatSync(path);
  if (!stats.isFile() || stats.size > MAX_POINTER_BYTES) return;
  const [, id, size] = POINTER.exec(readFileSync(path, "latin1")) ?? [];
  if (id === undefined) return;
  const object = stores
    .map((folder) => join(folder, id.slice(0, 2), id.slice(2, 4), id))
    .find((each) => statSync(each, { throwIfNoEntry: false })?.size === Number(size));
  if (object === undefined) return;
  copyFileSync(object, path, constants.COPYFILE_FICLONE);
  chmodSync(path, stats.mode);
}
