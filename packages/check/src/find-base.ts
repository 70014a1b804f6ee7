import { errorCode, UsageError } from "@counterfoil/core/internal";
import type { Source } from "@counterfoil/trial";

export interface ChosenBase {
  revision: string;
  /** Absent where the user named it. */
  because?: string;
}

/** Where each CI service names the branch that a pull request is to land on. */
const TARGET_VARIABLES = [
  "GITHUB_BASE_REF",
  "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
  "BITBUCKET_PR_DESTINATION_BRANCH",
  "SYSTEM_PULLREQUEST_TARGETBRANCH",
  "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
  "CHANGE_TARGET",
];
const USUAL_BRANCHES = ["main", "master", "trunk", "develop"];

/** The base of the pull request that CI is running for, if it is. */
export async function pullRequestBase(source: Source): Promise<ChosenBase | undefined> {
  const variable = TARGET_VARIABLES.find((name) => process.env[name]);
  const branch = variable && process.env[variable]?.replace(/^refs\/heads\//, "");
  if (!branch) return undefined;
  // GitLab does not always fetch the branch, but names its tip where it tests a merged result.
  const tip = process.env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA;
  const revision = await firstKnown(source, [...spellingsOf(branch), ...(tip ? [tip] : [])]);
  // If the branch was not fetched, the error from resolving it tells the user how to fetch it.
  return { revision: revision ?? `origin/${branch}`, because: `${variable} names the pull request's base` };
}

/** The default branch, as it was last pushed. `configured` overrides the default branch. */
export async function branchBase(source: Source, configured?: string): Promise<ChosenBase> {
  await source.commit("HEAD");
  const { current, remoteDefault } = await source.history().branches();
  const named = configured ?? remoteDefault;
  const why = configured ? "the base in counterfoil.json" : "the default branch";
  for (const branch of named ? [named] : USUAL_BRANCHES) {
    if (branch === current) {
      const pushed = await firstKnown(source, remoteCopiesOf(branch));
      const judged = pushed ? "the work that is not yet pushed" : "uncommitted work";
      return { revision: pushed ?? "HEAD", because: `you are on ${branch}, ${why}, so ${judged} is judged` };
    }
    const revision = await firstKnown(source, [...spellingsOf(branch), ...(configured ? [configured] : [])]);
    if (revision) return { revision, because: `it is ${why}` };
  }
  const cause = named ? `${named}, ${why}, is not here` : `there is no branch named ${USUAL_BRANCHES.join(", ")}`;
  throw new UsageError(
    "usage",
    `cannot tell what to compare with: ${cause}. Type counterfoil check --base BRANCH, or --base HEAD for uncommitted work`,
  );
}

const remoteCopiesOf = (branch: string) => [`refs/remotes/origin/${branch}`, `${branch}@{upstream}`];

/** The remote's copy comes first, since it is what the change will land on. */
const spellingsOf = (branch: string) => [...remoteCopiesOf(branch), `refs/heads/${branch}`];

async function firstKnown(source: Source, revisions: string[]): Promise<string | undefined> {
  for (const revision of revisions) {
    try {
      await source.commit(revision);
      return revision.replace(/^refs\/(heads|remotes)\//, "");
    } catch (error) {
      if (!/^(unknown_revision|shallow_clone)$/.test(errorCode(error) ?? "")) throw error;
    }
  }
  return undefined;
}
