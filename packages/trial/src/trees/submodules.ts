import { existsSync } from "node:fs";
import { join } from "node:path";
import { fromBytes } from "./git.js";
import { ABSENT, type Store, SUBMODULE, type TreeEntry } from "./store.js";

/** Puts the files of its pinned commit in place of each submodule, where the user's checkout under `root` has them. */
export async function withSubmodules(
  store: Store,
  root: string,
  tree: string,
): Promise<{ tree: string; entries: readonly TreeEntry[] }> {
  const entries = await store.list(tree);
  const filled: TreeEntry[] = [];
  for (const submodule of entries.filter(({ mode }) => mode === SUBMODULE)) {
    const folder = join(root, fromBytes(submodule.name));
    if (existsSync(join(folder, ".git"))) await store.borrowObjects(folder);
    if (!(await store.git.attempt(["cat-file", "-e", submodule.id])).ok) continue;
    filled.push({ ...submodule, mode: ABSENT });
    for (const entry of await store.list(submodule.id))
      filled.push({ ...entry, name: `${submodule.name}/${entry.name}` });
  }
  return filled.length === 0 ? { tree, entries } : withSubmodules(store, root, await store.update(tree, filled));
}
