import { CounterfoilError } from "@counterfoil/core";
import { Git, gitFailure, withoutGitVariables } from "./git.js";

/** The user's repository. It is only ever read. */
export interface Repository {
  /** Runs at the top, with the user's configuration, which may be what marks the repository as safe. */
  git: Git;
  root: string;
  gitDir: string;
  objects: string;
  objectFormat: string;
  isShallow: boolean;
}

const USER_SETTINGS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES)$/;

/** Undefined where `dir` is in no repository, or is a folder that its repository ignores. */
export async function findRepository(dir: string, signal: AbortSignal | undefined): Promise<Repository | undefined> {
  const git = new Git(dir, withoutGitVariables(process.env, USER_SETTINGS), signal);
  const paths = ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-path", "objects"];
  const found = await git.attempt(["rev-parse", "--show-object-format", "--is-shallow-repository", ...paths]);
  if (found.stderr.includes("not a git repository")) return undefined;
  if (!found.ok) throw gitFailure(found);
  const answers = Buffer.from(found.stdout, "latin1").toString().split("\n");
  const [objectFormat = "", shallow, root = "", gitDir = "", objects = ""] = answers;
  if (root !== dir && (await git.attempt(["-c", "core.excludesFile=", "check-ignore", "-q", "."])).ok) return undefined;
  return { git: git.with({}, root), root, gitDir, objects, objectFormat, isShallow: shallow === "true" };
}

const DEEPEN = "fetch the history with git fetch --unshallow (on GitHub Actions, set fetch-depth: 0)";

export interface Commit {
  commit: string;
  tree: string;
}

export async function resolveCommit({ git, isShallow }: Repository, revision: string): Promise<Commit> {
  const named = await git.attempt(["rev-parse", "--verify", "--quiet", "--end-of-options", revision]);
  const id = named.stdout.trim();
  const peeled = /^\w+$/.test(id) ? await git.attempt(["rev-parse", `${id}^{commit}`, `${id}^{tree}`]) : undefined;
  const [commit, tree] = peeled?.ok ? peeled.stdout.split("\n") : [];
  if (commit && tree) return { commit, tree };
  if (isShallow) {
    throw new CounterfoilError("shallow_clone", `the revision "${revision}" is not in this shallow clone; ${DEEPEN}`);
  }
  const advice = revision === "HEAD" ? "the repository has no commit yet" : "check its spelling, or fetch it";
  throw new CounterfoilError("unknown_revision", `unknown revision "${revision}"; ${advice}`);
}

export async function mergeBase(repository: Repository, one: string, other: string): Promise<Commit> {
  const ends = await Promise.all([one, other].map((revision) => resolveCommit(repository, revision)));
  const found = await repository.git.attempt(["merge-base", ...ends.map(({ commit }) => commit)]);
  const shared = found.stdout.trim();
  if (found.ok) return ends.find(({ commit }) => commit === shared) ?? resolveCommit(repository, shared);
  const cause = `"${one}" and "${other}" have no common ancestor`;
  if (repository.isShallow) throw new CounterfoilError("shallow_clone", `${cause} in this shallow clone; ${DEEPEN}`);
  throw new CounterfoilError("no_merge_base", `${cause}; name a base that the change grew from`);
}
