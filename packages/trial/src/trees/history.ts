import { fromBytes } from "./git.js";
import type { Repository } from "./repository.js";

export async function firstParentLine({ git }: Repository, after: string, last: string) {
  const order = ["--first-parent", "--reverse", "--min-parents=1", "--format=%H %P%x00%s"];
  const listed = await git.run(["rev-list", ...order, `${after}..${last}`]);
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
