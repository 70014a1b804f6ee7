import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { commit, git, sh, tempFolder } from "#support";
import { project, statuses } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

function repository(config) {
  const work = project("claude", config, { ".gitignore": "receipts\n.env\n", ".env": "secret" });
  git(work.dir, "init", "-q");
  commit(work.dir);
  vi.stubEnv("CLAUDE_PROJECT_DIR", work.dir);
  const add = (cwd = join(work.dir, ".claude/worktrees/w")) => {
    git(work.dir, "worktree", "add", "-q", "--detach", cwd);
    const edit = (path) => work.send("PreToolUse", { cwd, tool_name: "Write", tool_input: { file_path: path } });
    return { cwd, edit };
  };
  return { ...work, add };
}

it.each([
  ["inside the project", () => undefined],
  ["beside it", () => join(tempFolder(), "w")],
])("a worktree %s is a root of its own, under the turn's scope", async (_, place) => {
  const work = repository();
  await work.prompt();
  const { cwd, edit } = work.add(place());
  sh(cwd, `cp '${work.dir}/.env' .`);
  expect([await edit("src/a"), await edit("b")]).toEqual([undefined, expect.any(Object)]);
  sh(cwd, "echo x > src/a; echo x > b");
  expect(await work.stop({ cwd })).toMatch(/in the worktree .*: b was modified/);
  expect(await edit("b")).toBeUndefined();
  sh(cwd, "printf b > b");
  expect(await work.stop({ cwd })).toBeUndefined();
  expect(work.receipts().slice(2)).toMatchObject([
    { status: "pass", changes: [{ path: "src/a" }] },
    { status: "pass", changes: [] },
  ]);

  await work.prompt("more", { cwd });
  sh(cwd, "rm b");
  expect(await work.stop({ cwd })).toMatch(/b was removed/);
});

it.each(["echo x > b", "echo x > .env", "echo x > b; git -c user.name=T -c user.email=t@example.com commit -qam x"])(
  "what the command that made a worktree did in it counts: %s",
  async (script) => {
    const work = repository();
    await work.prompt();
    const { cwd } = work.add();
    sh(cwd, script);
    expect(await work.stop()).toMatch(/(b|\.env) differs from the commit/);
    sh(cwd, "printf b > b; rm -f .env");
    expect(await work.stop()).toBeUndefined();
    expect(statuses(work).slice(-2)).toEqual(["pass", "pass"]);
  },
);

it("a deny pattern that reaches a file of the new checkout accuses nobody", async () => {
  const work = repository({ deny: ["**/b"] });
  await work.prompt();
  work.add();
  expect(await work.stop()).toBeUndefined();
  expect(statuses(work)).toEqual(["pass"]);
});

it("what a turn wrote in an older worktree before it entered counts too", async () => {
  const work = repository();
  const { cwd, edit } = work.add();
  sh(work.dir, "touch -d yesterday .git/worktrees/w/commondir");
  await work.prompt();
  sh(cwd, "echo x > b");
  await edit("src/a");
  sh(cwd, "echo x > src/a");
  const reason = await work.stop({ cwd });
  expect([reason.includes("w/b was modified"), reason.includes("src/a was")]).toEqual([true, false]);
});

it("removing a worktree in a later turn is a warning", async () => {
  const work = repository();
  await work.prompt();
  const { cwd } = work.add();
  await work.stop();
  await work.prompt();
  git(work.dir, "worktree", "remove", cwd);
  expect(await work.stop()).toBeUndefined();
  expect(work.receipts()[1]).toMatchObject({ status: "pass", findings: [{ code: "worktree_removed" }] });
});

it("a worktree in which another agent was started is left to that agent's hooks", async () => {
  const work = repository();
  await work.prompt();
  const { cwd } = work.add();
  const theirs = { cwd, session_id: "other" };
  vi.stubEnv("CLAUDE_PROJECT_DIR", cwd);
  await work.prompt("theirs", theirs);
  sh(cwd, "echo x > b");
  expect(await work.stop(theirs)).toMatch(/- b was modified/);
  vi.stubEnv("CLAUDE_PROJECT_DIR", work.dir);
  expect(await work.stop()).toBeUndefined();
});
