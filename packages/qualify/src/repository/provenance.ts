// Where a task came from, and what of that an agent may be told.
import { basename } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import type { RepositoryTask } from "@counterfoil/receipts/internal";

export type Provenance = NonNullable<NonNullable<RepositoryTask["extensions"]>["origin"]>;

const TRAILER = /^([\w-]+-by|Change-Id|PR-URL|Pull-Request|Reviewed-on|Merge-request): .*\n?/gim;
/** What a forge or git adds to a message. It says nothing of the bug, and leads straight to the fix. */
const LEADS_TO_FIX =
  /^(Merge (pull request #\d+|(remote-tracking )?branch ').*|See merge request \S+|\(cherry picked from commit \w+\)|This reverts commit \w+\.)$|( ?\([#!]\d+\))+$/gm;
const MOST_MESSAGES = 20;

/** A commit's message. A merge seldom says what it is for, so its branch's messages follow. */
export async function wordsOf(git: Git, commit: string): Promise<{ title: string; prompt: Buffer }> {
  const format = ["--no-show-signature", "--encoding=UTF-8", "--format=%B", "--topo-order"];
  const log = await git.ask(["log", `-${MOST_MESSAGES}`, ...format, `${commit}^..${commit}`, "--"]);
  const message = log?.replace(TRAILER, "").replace(LEADS_TO_FIX, "").trim() || "Fix the bug.";
  return { title: message.split("\n")[0] ?? "", prompt: Buffer.from(`${message}\n`) };
}

/** The name of a clone's repository, and when a commit of it was made. */
export async function provenanceIn(clone: string, commit: string | undefined): Promise<Provenance> {
  const git = new Git(clone);
  const [url, seconds] = await Promise.all([
    git.ask(["config", "remote.origin.url"]),
    commit && git.ask(["show", "--no-patch", "--no-show-signature", "--format=%ct", commit, "--"]),
  ]);
  const repository = /([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url ?? "")?.[1] ?? basename(clone);
  return { repository, ...(seconds && { date: isoTime(Number(seconds) * 1000) }) };
}

export const isoTime = (time: number | string) => new Date(time).toJSON()?.replace(".000Z", "Z");

/** A task from an earlier release does not record it, but its instance or its clone may tell. */
export async function provenanceOf({ extensions, fix_commit }: RepositoryTask, clone: string): Promise<Provenance> {
  const { repo, created_at } = extensions?.swe_bench ?? {};
  const date = created_at && isoTime(created_at);
  return extensions?.origin ?? (repo ? { repository: repo, ...(date && { date }) } : provenanceIn(clone, fix_commit));
}

/** The name by which an agent knows a task. A mined id is the fix's commit, and an imported one its pull request. */
export function aliasOf({ task_id, fix_commit, fix, extensions }: RepositoryTask): string {
  const namesFix = (fix_commit && task_id.includes(fix_commit.slice(0, 7))) || extensions?.swe_bench;
  return namesFix ? `task-${sha256Hex(`${task_id} ${fix.sha256}`).slice(0, 10)}` : task_id;
}
