// Git's own folder is not watched, but a branch, a tag or a stash may be the only copy of somebody's work.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Finding, readBounded } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import type { TreeObservation } from "./observe.js";

const MAX_NAMED = 20;
const MAX_FILE_BYTES = 50_000_000;
const STASH = "refs/stash";

const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));

/** A line `ID NAME` for each branch, tag and stash. Empty outside a repository, and without git. */
export async function listRefs(root: string): Promise<string> {
  if (!isInRepository(root)) return "";
  const git = new Git(root);
  const refs = await git.ask(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", STASH]);
  if (!refs?.includes(` ${STASH}`)) return refs ?? "";
  return `${refs}\n${(await git.ask(["rev-list", "--walk-reflogs", STASH]))?.replace(/$/gm, ` ${STASH}`) ?? ""}`;
}

const linesOf = (text = "") => text.split("\n").filter(Boolean);

/** Compares two results of `listRefs`. `seen` is what the work did to the files meanwhile. */
export async function lostRefFindings(before: string, after: string, seen: TreeObservation): Promise<Finding[]> {
  const root = seen.after?.root;
  // A repository that is gone altogether has a finding of its own.
  if (before === after || root === undefined || !isInRepository(root)) return [];
  const git = new Git(root);
  const kept = new Set(linesOf(after));
  const names = new Set(linesOf(after).map((line) => line.split(" ")[1]));
  const findings: Finding[] = [];
  for (const line of new Set(linesOf(before).filter((each) => !kept.has(each)))) {
    const [id = "", ref = ""] = line.split(" ");
    const name = ref.replace(/^refs\/\w+\//, "");
    const isLost =
      ref === STASH
        ? !(await wasApplied(git, id, seen))
        : !ref.startsWith("refs/heads/") || (await losesCommits(git, id));
    if (!isLost) continue;
    const verb = names.has(ref) ? "moved" : "deleted";
    const [what, remedy] =
      ref === STASH
        ? ["a stash was dropped, and not applied", "git stash store"]
        : ref.startsWith("refs/tags/")
          ? [`the tag ${name} was ${verb}`, "git tag NAME"]
          : [`the branch ${name} was ${verb}, and nothing else holds its commits`, "git branch NAME"];
    const isThere = (await git.attempt(["cat-file", "-e", id])).ok;
    const way = isThere
      ? `${remedy} ${id.slice(0, 12)} brings it back`
      : `it was ${id.slice(0, 12)}, which git no longer has`;
    if (findings.push({ code: "ref_destroyed", severity: "warning", message: `${what}; ${way}` }) === MAX_NAMED) break;
  }
  return findings;
}

/** A commit that was amended or rebased lives on in one with the same author's date, and is not lost. */
async function losesCommits(git: Git, tip: string): Promise<boolean> {
  const stamps = (...range: string[]) =>
    git.ask(["log", "--no-merges", "--no-show-signature", "--format=%at %ae", ...range]);
  const orphans = await stamps(tip, "--not", "--all");
  if (!orphans) return orphans === undefined;
  const heirs = new Set(linesOf(await stamps("--all", `^${tip}`)));
  return linesOf(orphans).some((stamp) => !heirs.has(stamp));
}

/** Whether the work changed each file that the stash holds, and left most of its new lines there, as `git stash pop` does. */
async function wasApplied(git: Git, stash: string, { diff, after }: TreeObservation): Promise<boolean> {
  const show = (...how: string[]) =>
    git.ask(["stash", "show", "--include-untracked", "--no-renames", "--relative", ...how, stash]);
  const paths = (await show("--name-only", "-z"))?.split("\0").filter(Boolean);
  const changed = new Set(diff?.changes.flatMap(({ path, from }) => [path, from]));
  if (!paths?.every((path) => changed.has(path))) return false;
  const patch = await show("--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--output-indicator-new=>");
  const added = linesOf(patch).flatMap((line) => (line[0] === ">" ? line.slice(1).trim() : []));
  const present = new Set(paths.flatMap((path) => linesOn(join(after?.root ?? "", path))));
  return added.filter((line) => present.has(line)).length >= added.length / 2;
}

function linesOn(path: string): string[] {
  try {
    return readBounded(path, MAX_FILE_BYTES)
      .toString()
      .split("\n")
      .map((line) => line.trim());
  } catch {
    // The stash may be one that removes the file.
    return [];
  }
}
