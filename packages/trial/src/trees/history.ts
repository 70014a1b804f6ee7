import { groupBy } from "@counterfoil/core/internal";
import { fromBytes } from "./git.js";
import type { Repository } from "./repository.js";

const FORMAT = "--format=%H %P%x00%s";

export async function firstParentLine({ git }: Repository, after: string, last: string) {
  const order = ["--first-parent", "--reverse", "--min-parents=1", FORMAT];
  const listed = await git.run(["rev-list", ...order, `${after}..${last}`]);
  return commitsIn(listed);
}

function commitsIn(listed: string) {
  return [...listed.matchAll(/^(\w+) (\w+)[^\0\n]*\0([^\n]*)/gm)].map(([, commit = "", parent = "", subject = ""]) => ({
    commit,
    parent,
    subject: fromBytes(subject),
  }));
}

export async function branchNames({ git }: Repository) {
  const targetOf = async (name: string) => {
    const { stdout } = await git.attempt(["symbolic-ref", "--quiet", name]);
    const target = fromBytes(stdout).trim();
    return target.replace(/^refs\/(heads|remotes\/origin)\//, "") || undefined;
  };
  const [current, remoteDefault] = await Promise.all([targetOf("HEAD"), targetOf("refs/remotes/origin/HEAD")]);
  return { current, remoteDefault };
}

/** The names that each of the latest commits changed. Only trees are read, so a partial clone fetches no file. */
export async function changedTogether({ git }: Repository, most: number): Promise<string[][]> {
  const commits = await git.attempt(["rev-list", "--no-merges", `--max-count=${most}`, "HEAD", "--"]);
  const options = ["--stdin", "-r", "-z", "--name-only", "--no-renames", "--root", "--format=%x00"];
  const { stdout } = await git.attempt(["diff-tree", ...options], commits.stdout);
  return stdout.split("\0\0\n").map((names) => names.split("\0").filter(Boolean));
}

/** Those that changed the most of these lines come first. Lines are followed when they move, even to another file. */
export async function lastChanges({ git }: Repository, commit: string, path: string, lines: readonly number[]) {
  const ranges = lines.flatMap((line) => ["-L", `${line},${line}`]);
  const { stdout } = await git.attempt(["blame", "-w", "-C", "-l", "-s", ...ranges, commit, "--", path]);
  const counts = [...groupBy(stdout.match(/^[0-9a-f]{40,}/gm) ?? [], String)].sort((a, b) => b[1].length - a[1].length);
  if (counts.length === 0) return [];
  const listed = await git.attempt(["rev-list", "--no-walk=unsorted", FORMAT, ...counts.map(([id]) => id)]);
  return commitsIn(listed.stdout);
}
