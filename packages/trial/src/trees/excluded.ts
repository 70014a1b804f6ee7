import { nulSeparated, nulTerminated } from "./git.js";
import type { Repository } from "./repository.js";

/** Those of these names that are untracked, and that a .gitignore, `info/exclude` or `core.excludesFile` excludes. */
export async function excludedNames(repository: Repository, names: readonly string[]): Promise<string[]> {
  const input = nulTerminated(names.map((name) => `./${name}`));
  const { stdout, stderr } = await repository.git.attempt(["check-ignore", "-z", "--stdin"], input);
  if (!stderr.includes("fatal:")) return nulSeparated(stdout).map((name) => name.slice("./".length));
  // Git gives up at a name that now lies behind a link or in a submodule, so the others are asked apart from it.
  const halves = names.length > 1 ? [names.slice(0, names.length >> 1), names.slice(names.length >> 1)] : [];
  const found: string[][] = [];
  for (const half of halves) found.push(await excludedNames(repository, half));
  return found.flat();
}
