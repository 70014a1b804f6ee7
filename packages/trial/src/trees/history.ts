import { groupBy } from "@counterfoil/core/internal";
import { fromBytes } from "./git.js";
import { type Repository, resolveCommit } from "./repository.js";

export interface Ancestor {
  commit: string;
  parent: string;
  subject: string;
}

const FORMAT = "--format=%H %P%x00%s";
/** Git follows only a stretch of some length into another file, so it is shown this many lines on each side. */
const CONTEXT_LINES = 8;

/** A commit with no parent is left out. */
function commitsIn(listed: string): Ancestor[] {
  return [...listed.matchAll(/^(\w+) (\w+)[^\0\n]*\0([^\n]*)/gm)].map(([, commit = "", parent = "", subject = ""]) => ({
    commit,
    parent,
    subject: fromBytes(subject),
  }));
}

/** What a repository's commits and branches tell. */
export class History {
  readonly #repository: Repository;
  readonly #paths: { nameOf(path: string): string; pathOf(name: string): string };

  /** `paths` turns a path from the project's folder into git's name for it, and back. */
  constructor(repository: Repository, paths: { nameOf(path: string): string; pathOf(name: string): string }) {
    this.#repository = repository;
    this.#paths = paths;
  }

  /** The commits after `from` on the first-parent line of `to`, oldest first. */
  async between(from: string, to: string): Promise<Ancestor[]> {
    const [start, end] = [await resolveCommit(this.#repository, from), await resolveCommit(this.#repository, to)];
    const order = ["--first-parent", "--reverse", "--min-parents=1", FORMAT];
    return commitsIn(await this.#repository.git.run(["rev-list", ...order, `${start.commit}..${end.commit}`]));
  }

  /** The branch that HEAD is on, and the one that the `origin` remote starts with. Either may be unknown. */
  async branches(): Promise<{ current?: string; remoteDefault?: string }> {
    const targetOf = async (name: string) => {
      const { stdout } = await this.#repository.git.attempt(["symbolic-ref", "--quiet", name]);
      const target = fromBytes(stdout).trim();
      return target.replace(/^refs\/(heads|remotes\/origin)\//, "") || undefined;
    };
    const [current, remoteDefault] = await Promise.all([targetOf("HEAD"), targetOf("refs/remotes/origin/HEAD")]);
    return { current, remoteDefault };
  }

  /** The paths that each of the latest commits changed. Only trees are read, so a partial clone fetches no file. */
  async changedTogether(most: number): Promise<string[][]> {
    const { git } = this.#repository;
    const commits = await git.attempt(["rev-list", "--no-merges", `--max-count=${most}`, "HEAD", "--"]);
    const options = ["--stdin", "-r", "-z", "--name-only", "--no-renames", "--root", "--format=%x00"];
    const { stdout } = await git.attempt(["diff-tree", ...options], commits.stdout);
    return stdout.split("\0\0\n").map((names) => names.split("\0").filter(Boolean).map(this.#paths.pathOf));
  }

  /**
   * The commits that last changed these lines of a file, as it is in `commit`. Those that changed the most come first.
   * After them come the commits that wrote the lines, where they were moved or copied from another place.
   */
  async authorsOf(commit: string, path: string, lines: readonly number[]): Promise<Ancestor[]> {
    const { git } = this.#repository;
    const ranges = lines.flatMap((line) => ["-L", `${Math.max(1, line - CONTEXT_LINES)},${line + CONTEXT_LINES}`]);
    const blame = async (...options: string[]) => {
      const args = ["blame", "-w", "--porcelain", ...options, ...ranges, commit, "--", this.#paths.nameOf(path)];
      const blamed = [...(await git.attempt(args)).stdout.matchAll(/^([0-9a-f]{40,}) \d+ (\d+)/gm)];
      const ids = blamed.flatMap(([, id = "", line]) => (lines.includes(Number(line)) ? id : []));
      return [...groupBy(ids, String)].sort((a, b) => b[1].length - a[1].length).map(([id]) => id);
    };
    const ids = new Set((await Promise.all([blame(), blame("-C", "-C")])).flat());
    if (ids.size === 0) return [];
    const listed = await git.attempt(["rev-list", "--no-walk=unsorted", FORMAT, ...ids]);
    return commitsIn(listed.stdout);
  }
}
