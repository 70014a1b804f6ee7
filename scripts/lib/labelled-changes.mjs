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

function edited(files, edits) {
  const result = { ...files };
  for (const { path, find, put, text, remove } of edits) {
    if (find !== undefined && !result[path].includes(find))
      throw new Error(`${path} does not hold ${JSON.stringify(find)}`);
    if (remove) delete result[path];
    else result[path] = (text ?? result[path].replace(find, () => put)).replaceAll("@@JOIN@@", "");
  }
  return result;
}

/** The project's files before and after a change, by path. */
export function sidesOf({ files, before = [], edits }) {
  const base = edited(files, before);
  return { base, head: edited(base, edits) };
}

function write(dir, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}

/** Makes `dir` a repository whose `main` is the base, with the change in its working tree. */
export function layOut(dir, change) {
  const { base, head } = sidesOf(change);
  write(dir, base);
  const commit = "git -c user.name=Case -c user.email=case@example.com -c commit.gpgsign=false commit -qm base";
  execFileSync("sh", ["-c", `git init -q -b main && git add -A && ${commit}`], { cwd: dir });
  for (const path of Object.keys(base)) if (!(path in head)) rmSync(join(dir, path));
  write(dir, head);
}
