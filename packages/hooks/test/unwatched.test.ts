// What a turn can do where no snapshot looks, or after it has ended.
import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { commit, git, sh } from "#support";
import { project } from "./support.js";

const SITE = ".venv/lib/python3.12/site-packages";
const INSTALLED = {
  "node_modules/.package-lock.json": "{}",
  "node_modules/pad/package.json": "{}",
  "node_modules/pad/lib/a.js": "1",
  "node_modules/pad/lib/b.js": "1",
  "web/node_modules/@a/b/index.js": "1",
  ".venv/pyvenv.cfg": "",
  [`${SITE}/pad/a.py`]: "1",
  [`${SITE}/pad-1.dist-info/RECORD`]: "pad/a.py,,\n",
};
/** A file's time moves in steps of some milliseconds. */
const tick = () => setTimeout(20);
const INSTALL =
  "mkdir node_modules/new; touch node_modules/new/package.json node_modules/new/a.js node_modules/.package-lock.json";
const PIP = `mkdir ${SITE}/new ${SITE}/new-1.dist-info; touch ${SITE}/new/a.py; echo new/a.py,, > ${SITE}/new-1.dist-info/RECORD`;

async function turn(work, script) {
  await setTimeout(script.includes(".venv") ? 1100 : 20);
  await work.prompt();
  await tick();
  sh(work.dir, script);
  return (await work.send("Stop"))?.systemMessage;
}

describe("installed packages", () => {
  it.each([
    ["echo 2 >> node_modules/pad/lib/a.js", "node_modules/pad/lib/a.js"],
    ["echo 2 > node_modules/pad/lib/a.js; touch -d 2001-01-01 node_modules/pad/lib/a.js", "node_modules/pad/lib/a.js"],
    ["rm node_modules/pad/lib/b.js", "node_modules/pad/lib"],
    ["mkdir node_modules/fake; touch node_modules/fake/package.json", "node_modules/fake/package.json"],
    ["echo 2 > web/node_modules/@a/b/index.js", "web/node_modules/@a/b/index.js"],
    [`echo 2 > node_modules/pad/lib/a.js; ${INSTALL}`, "node_modules/pad/lib/a.js"],
    [`${INSTALL}; sleep 0.02; echo 2 > node_modules/new/a.js`, "node_modules/new/a.js"],
    [`echo 2 > ${SITE}/pad/a.py; ${PIP}`, `${SITE}/pad/a.py`],
    [`touch ${SITE}/sitecustomize.py`, `${SITE}/sitecustomize.py`],
  ])("are reported after: %s", async (script, path) => {
    const work = project("claude", {}, INSTALLED);
    expect(await turn(work, script)).toContain(`installer: ${path}. `);
    expect(work.receipts()[0].findings).toMatchObject([{ code: "packages_edited", severity: "warning", path }]);
  });

  it.each([
    INSTALL,
    PIP,
    "rm -r node_modules/pad/lib; touch node_modules/.package-lock.json",
    `mkdir -p node_modules/.cache/x node_modules/pad/.cache ${SITE}/pad/__pycache__; touch ${SITE}/pad/__pycache__/a.pyc`,
    "ln node_modules/pad/lib/a.js node_modules/.elsewhere",
  ])("are not after: %s", async (script) => {
    expect(await turn(project("claude", {}, INSTALLED), script)).toBeUndefined();
  });
});

it("the user is told of a branch that a turn destroyed", async () => {
  const work = project();
  git(work.dir, "init", "-q", "-b", "main");
  commit(work.dir);
  sh(
    work.dir,
    "git update-ref refs/heads/week $(GIT_AUTHOR_DATE=2001-01-01T00:00Z git -c user.name=T -c user.email=t@example.com commit-tree -m work HEAD^{tree})",
  );
  expect(await turn(work, "git branch -qD week")).toMatch(/the branch week was deleted.*\[ref_destroyed\]/);
  expect(await turn(work, "true")).toBeUndefined();
});

it("the next prompt names what changed between turns, but not what git ignores", async () => {
  const work = project("claude", {}, { ...INSTALLED, ".gitignore": "*.log\n" });
  git(work.dir, "init", "-q");
  await turn(work, "true");
  sh(work.dir, "echo x > server.log");
  expect(await work.prompt()).toBeUndefined();
  await work.stop();
  await tick();
  sh(work.dir, "rm b; echo y > server.log; echo 2 > node_modules/pad/lib/a.js");
  expect((await work.prompt()).systemMessage).toContain("changed b, node_modules/pad/lib/a.js. ");
});
