// The checkout that an agent works in.
import { appendFileSync, cpSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Git } from "@counterfoil/exec";
import type { Source } from "@counterfoil/trial";
import { type CommitTask, PROMPT_NAME, type Workplace } from "../model.js";
import { setupAfterInstall } from "./lock-files.js";

const NOBODY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Counterfoil"],
    [`GIT_${role}_EMAIL`, "counterfoil@localhost"],
    [`GIT_${role}_DATE`, "2000-01-01T00:00:00Z"],
  ]),
);

/** Writes the whole repository at the task's base, with its packages, one commit, and the prompt. */
export async function writeWorkplace(source: Source, task: CommitTask, top: string): Promise<Workplace> {
  const { base, setup, extensions } = task.manifest;
  const { dir, redirect } = await source.checkOut(base.tree, top);
  // The commit gets a branch, as agents expect.
  mkdirSync(join(top, ".git/refs/heads"));
  renameSync(join(top, ".git/HEAD"), join(top, ".git/refs/heads/main"));
  writeFileSync(join(top, ".git/HEAD"), "ref: refs/heads/main\n");
  return {
    dir,
    redirect,
    prompt: addPrompt(top, dir, task.prompt),
    setup: setupAfterInstall(setup, extensions?.environment),
  };
}

/** Writes the project's own files at a tree, and nothing else. */
export function writeFiles(source: Source, tree: string, folder: string): Promise<void> {
  return source.inspect(tree, (dir) =>
    cpSync(dir, folder, { recursive: true, verbatimSymlinks: true, filter: (path) => path !== join(dir, ".git") }),
  );
}

/** Makes a repository whose one commit holds every file of a folder. */
export async function commitAll(folder: string): Promise<void> {
  const git = new Git(folder, { env: { ...NOBODY, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" } });
  await git.run(["init", "--quiet", "--template=", "--initial-branch=main"]);
  await git.run(["add", "--all", "--force"]);
  await git.run(["commit", "--quiet", "--allow-empty", "--message=Start"]);
}

/** Returns the prompt's name. Git is told to pass over it, so that the agent starts from a clean status. */
export function addPrompt(top: string, dir: string, prompt: Buffer): string {
  const name = existsSync(join(dir, PROMPT_NAME)) ? `COUNTERFOIL-${PROMPT_NAME}` : PROMPT_NAME;
  writeFileSync(join(dir, name), prompt, { flag: "wx" });
  mkdirSync(join(top, ".git/info"), { recursive: true });
  appendFileSync(join(top, ".git/info/exclude"), `${join("/", dir.slice(top.length), name)}\n`);
  return name;
}
