import { copyFileSync, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CounterfoilError, realLocation } from "@counterfoil/core/internal";
import { fromBytes, nulSeparated } from "./git.js";
import type { Repository } from "./repository.js";
import type { Store } from "./store.js";

/** Stores what `git commit` would commit now. Throws `unmerged_index`. */
export function storeIndex(store: Store, repository: Repository): Promise<string> {
  return store.withIndex(repository.git, async (git, copy) => {
    // Writing a tree also writes to the index.
    const index = indexInUse(repository);
    if (existsSync(index)) copyFileSync(index, copy);
    const [conflict] = nulSeparated(await git.run(["ls-files", "-z", "--unmerged"]));
    if (conflict === undefined) return git.line(["write-tree"]);
    const path = fromBytes(conflict.slice(conflict.indexOf("\t") + 1));
    throw new CounterfoilError("unmerged_index", `${path} has a merge conflict; resolve it and stage it with git add`);
  });
}

/** For `git commit -a` or `git commit FILE`, a hook is given an index of its own. It may be another repository's. */
function indexInUse({ root, gitDir }: Repository): string {
  const { GIT_INDEX_FILE: named, GIT_DIR: owner } = process.env;
  const usual = join(gitDir, "index");
  if (!named) return usual;
  const path = realLocation(resolve(root, named));
  const folder = owner ? realLocation(resolve(root, owner)) : dirname(path);
  const isAnothers = folder !== realLocation(gitDir) && existsSync(join(folder, "HEAD"));
  return isAnothers || !existsSync(path) ? usual : path;
}
