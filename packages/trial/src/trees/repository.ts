import { existsSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, readBounded } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import { fromBytes, nulSeparated, toBytes } from "./git.js";

/** The user's repository. It is only ever read. */
export interface Repository {
  /** Runs at the top, with the user's configuration, which may be what marks the repository as safe. */
  git: Git;
  root: string;
  gitDir: string;
  /** What all of its worktrees share. */
  commonDir: string;
  objects: string;
  objectFormat: string;
  isShallow: boolean;
  /** The revisions that are being looked up. */
  resolving: Map<string, Promise<Commit>>;
  /** Those that bear on how a checkout writes a file, by lower-case name. */
  settings(): Promise<Map<string, string>>;
}

const CHECKOUT_SETTINGS = "^(core\\.autocrlf|lfs\\.storage)$";
const MAX_MERGE_HEAD_BYTES = 65_536;

/** Undefined where `dir` is in no repository, or is a folder that its repository ignores. */
export async function findRepository(dir: string, signal: AbortSignal | undefined): Promise<Repository | undefined> {
  const git = new Git(dir, { signal });
  const paths = ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "objects"];
  const found = await git.attempt(["rev-parse", "--show-object-format", "--is-shallow-repository", ...paths]);
  if (found.stderr.includes("not a git repository")) return undefined;
  if (!found.ok) throw Git.failure(found);
  const answers = Buffer.from(found.stdout, "latin1").toString().split("\n");
  const [objectFormat = "", shallow, root = "", gitDir = "", commonDir = "", objects = ""] = answers;
  if (root !== dir && (await git.attempt(["-c", "core.excludesFile=", "check-ignore", "-q", "."])).ok) return undefined;
  let read: Promise<Map<string, string>> | undefined;
  const settings = () => (read ??= checkoutSettings(git));
  const isShallow = shallow === "true";
  return {
    git: git.with({}, root),
    root,
    gitDir,
    commonDir,
    objects,
    objectFormat,
    isShallow,
    resolving: new Map(),
    settings,
  };
}

async function checkoutSettings(git: Git): Promise<Map<string, string>> {
  const { stdout } = await git.attempt(["config", "-z", "--get-regexp", CHECKOUT_SETTINGS]);
  const pairs = nulSeparated(stdout).map((record) => fromBytes(record).split("\n"));
  return new Map(pairs.map(([name = "", value = "true"]) => [name, value]));
}

const DEEPEN = "fetch the history with git fetch --unshallow (on GitHub Actions, set fetch-depth: 0)";

export interface Commit {
  commit: string;
  tree: string;
}

/** Calls that overlap share one answer. */
export function resolveCommit(repository: Repository, revision: string): Promise<Commit> {
  const { resolving } = repository;
  const found = resolving.get(revision) ?? lookUp(repository, revision).finally(() => resolving.delete(revision));
  resolving.set(revision, found);
  return found;
}

async function lookUp({ git, isShallow }: Repository, revision: string): Promise<Commit> {
  // One process for both. A search such as `:/fix` takes the rest of its line, so that is resolved first.
  const name = revision.includes(":")
    ? await git.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", revision])
    : revision;
  const asked =
    name && !/[\r\n]/.test(name) ? toBytes(`${name.trim()}^{commit}\n${name.trim()}^{commit}^{tree}\n`) : "";
  const { stdout } = await git.attempt(["cat-file", "--batch-check=%(objectname)"], asked);
  const [, commit, tree] = /^([0-9a-f]+)\n([0-9a-f]+)\n$/.exec(stdout) ?? [];
  if (commit && tree) return { commit, tree };
  if (isShallow) {
    throw new CounterfoilError("shallow_clone", `the revision "${revision}" is not in this shallow clone; ${DEEPEN}`);
  }
  const advice = revision === "HEAD" ? "the repository has no commit yet" : "check its spelling, or fetch it";
  throw new CounterfoilError("unknown_revision", `unknown revision "${revision}"; ${advice}`);
}

/** Without `other`, the commit that would be made now: it descends from HEAD, and from all that is being merged in. */
export async function mergeBase(repository: Repository, one: string, other: string | undefined): Promise<Commit> {
  const revisions = other === undefined ? [one, "HEAD", ...beingMerged(repository)] : [one, other];
  const ends = await Promise.all(revisions.map((revision) => resolveCommit(repository, revision)));
  if (ends[0] && ends.every(({ commit }) => commit === ends[0]?.commit)) return ends[0];
  const found = await repository.git.attempt(["merge-base", ...ends.map(({ commit }) => commit)]);
  const shared = found.stdout.trim();
  if (found.ok) return ends.find(({ commit }) => commit === shared) ?? resolveCommit(repository, shared);
  const cause = `"${one}" and "${other ?? "HEAD"}" have no common ancestor`;
  if (repository.isShallow) throw new CounterfoilError("shallow_clone", `${cause} in this shallow clone; ${DEEPEN}`);
  throw new CounterfoilError("no_merge_base", `${cause}; name a base that the change grew from`);
}

function beingMerged({ gitDir }: Repository): string[] {
  const path = join(gitDir, "MERGE_HEAD");
  return (existsSync(path) && String(readBounded(path, MAX_MERGE_HEAD_BYTES)).match(/^[0-9a-f]{40,64}$/gm)) || [];
}
