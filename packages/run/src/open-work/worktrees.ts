// Finds git worktrees from their files alone: every tool call waits for this, so no process is started.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core/internal";

export interface Worktree {
  /** The real path of the folder that stands, in the worktree, for the watched one. */
  root: string;
  /** The worktree's own folder under `.git/worktrees`. */
  gitDir: string;
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const firstLine = (path: string) =>
  attempt(() => (statSync(path).isFile() ? readFileSync(path, "utf8").split("\n")[0] : undefined));

/** The nearest checkout at or above a path. Checkouts of one repository share `commonDir`. */
function checkoutAround(path: string): { top: string; gitDir: string; commonDir: string } | undefined {
  for (let top = path; top !== dirname(top); top = dirname(top)) {
    const mark = join(top, ".git");
    if (!attempt(() => statSync(mark))) continue;
    const gitDir = realLocation(resolve(top, firstLine(mark)?.replace(/^gitdir: /, "") ?? mark));
    return { top, gitDir, commonDir: realLocation(resolve(gitDir, firstLine(join(gitDir, "commondir")) ?? ".")) };
  }
  return undefined;
}

/** The other linked worktree of the watched folder's repository that holds a real path, if one does. */
export function worktreeAround(path: string, root: string): Worktree | undefined {
  const [there, home] = [checkoutAround(path), checkoutAround(root)];
  if (!there || !home || there.top === home.top) return undefined;
  if (there.commonDir !== home.commonDir || there.gitDir === there.commonDir) return undefined;
  return { root: join(there.top, relative(home.top, root)), gitDir: there.gitDir };
}

/** The worktrees that lie inside the watched folder, where its snapshots see their files too. */
export function worktreesInside(root: string): Worktree[] {
  const home = checkoutAround(root);
  if (!home) return [];
  const listed = join(home.commonDir, "worktrees");
  return (attempt(() => readdirSync(listed)) ?? []).flatMap((name) => {
    const mark = firstLine(join(listed, name, "gitdir"));
    const found = mark ? worktreeAround(realLocation(dirname(resolve(listed, name, mark))), root) : undefined;
    return found && relativeInside(root, found.root) ? [found] : [];
  });
}

/** The commit that a worktree was made from, if it was made after `time`. */
export function madeFrom({ gitDir }: Worktree, time: string): string | undefined {
  // File times lag the clock by a tick.
  const madeAt = (attempt(() => statSync(join(gitDir, "commondir")).mtimeMs) ?? 0) + 10;
  if (madeAt < Date.parse(time)) return undefined;
  return /^0+ ([0-9a-f]{40,64}) /.exec(firstLine(join(gitDir, "logs/HEAD")) ?? "")?.[1];
}
