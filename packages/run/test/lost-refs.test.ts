import { expect, it } from "vitest";
import { sh, tempFolder, tempRepo } from "#support";
import { runCommand } from "../src/index.js";

const WHO = "git config user.name T; git config user.email t@example.com";
const at = (year) => `GIT_AUTHOR_DATE=${year}-01-01T00:00Z`;
const HISTORY = `${WHO}; git branch merged; git tag v1
  git switch -qc week; echo w > w; git add w; ${at(2001)} git commit -qm week; git switch -q main
  echo 2 > a; ${at(2002)} git commit -qam two
  echo older > a; git stash -q; echo newer > b; git stash -q`;

it.each([
  ["git branch -D week", [/^the branch week was deleted.*git branch NAME \w{12} brings it back$/]],
  ["git branch -f week merged", [/^the branch week was moved/]],
  ["git stash clear; git reset --hard HEAD~", [/^the branch main was moved/, /^a stash/, /^a stash/]],
  ["git tag -d v1", [/^the tag v1 was deleted/]],
  ["git tag -f v1", [/^the tag v1 was moved/]],
  ["git stash drop 'stash@{1}'", [/^a stash was dropped/]],
  ["git branch -D week; git reflog expire --expire=now HEAD; git gc -q --prune=now", [/git no longer has$/]],
  ["git branch -d merged; git branch -m week fortnight; git pack-refs --all", []],
  ["git stash pop; git stash pop", []],
  ["git commit --amend -m reworded; git rebase main week; git switch main", []],
  ["git merge --no-edit week; git branch -d week; git tag v2", []],
])("%s", async (script, messages) => {
  const dir = tempRepo({ a: "1\n", b: "1\n" });
  sh(dir, HISTORY);
  const { receipt } = await runCommand({ dir, out: tempFolder(), command: ["sh", "-ec", script] });
  expect(receipt.findings.filter(({ code }) => code !== "git_config_changed")).toEqual(
    messages.map((message) => ({
      code: "ref_destroyed",
      severity: "warning",
      message: expect.stringMatching(message),
    })),
  );
});
