import { join } from "node:path";
import { cli, compare, shell, time, writeFiles } from "../harness.mjs";
import { buildTree } from "../trees.mjs";

const COMMIT = "git add -A && git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm change";

export default function (scratch) {
  const cwd = buildTree(join(scratch, "project"), 10_000);
  const run = (script) => time({ argv: shell(script), cwd });
  run(`git init -q -b main && ${COMMIT} && git gc -q && git switch -qc work && sync`);
  // The test command does nothing, so that all of the time is what check adds.
  const check = (...flags) => ({
    argv: cli("check", "--base", "main", "--out", "../receipts", ...flags, "--", "true"),
    cwd,
  });
  const worktrees = (count) => ({
    argv: shell(`for n in $(seq ${count}); do git worktree add -q --detach ../worktrees/$n; done`),
    cwd,
    before: () => run("rm -rf ../worktrees && git worktree prune"),
  });
  const limits = { atMost: 1, runs: 5 };

  writeFiles(cwd, { "package0/module0/file0.ts": "changed\n" });
  compare("check on 10,000 files, two runs / git worktree add, twice", check(), worktrees(2), limits);
  const addAndRemove = "git worktree add -q --detach ../worktree && git worktree remove ../worktree";
  const andRemoved = { argv: shell(`${addAndRemove} && ${addAndRemove}`), cwd };
  compare("the same / git worktree add and remove, twice", check(), andRemoved, { runs: 5 });
  writeFiles(cwd, { "test/new.test.ts": "new\n" });
  compare("check on 10,000 files, four runs / git worktree add, four times", check(), worktrees(4), limits);
  run(COMMIT);
  compare("the same with --head", check("--head", "work"), worktrees(4), limits);
}
