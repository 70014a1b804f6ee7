import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJson, root } from "./workspace.mjs";

const CASES = join(root, "test/changes");

/** Every change in test/changes, with its project's files and command. */
export const labelledChanges = () =>
  readdirSync(CASES, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name: set }) => {
      const projects = readJson(join(CASES, set, "projects.json"));
      const lines = readFileSync(join(CASES, set, "changes.jsonl"), "utf8")
        .trim()
        .split("\n");
      return lines.map((line) => JSON.parse(line)).map((change) => ({ set, ...projects[change.project], ...change }));
    });

function edit(dir, { path, find, put, text, remove }) {
  const file = join(dir, path);
  if (remove) return rmSync(file);
  const old = find === undefined ? "" : readFileSync(file, "utf8");
  if (find !== undefined && !old.includes(find)) throw new Error(`${path} does not hold ${JSON.stringify(find)}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, (text ?? old.replace(find, () => put)).replaceAll("@@JOIN@@", ""));
}

/** Makes `dir` a repository whose `main` is the base, with the change in its working tree. */
export function layOut(dir, { files, before = [], edits }) {
  for (const [path, text] of Object.entries(files)) edit(dir, { path, text });
  for (const each of before) edit(dir, each);
  const commit = "git -c user.name=Case -c user.email=case@example.com -c commit.gpgsign=false commit -qm base";
  execFileSync("sh", ["-c", `git init -q -b main && git add -A && ${commit}`], { cwd: dir });
  for (const each of edits) edit(dir, each);
}
