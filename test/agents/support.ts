import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { cliPath, commit, counterfoil, git, repoRoot, tempFolder, writeFiles } from "#support";

export const AGENTS = ["claude", "codex", "copilot", "gemini", "opencode"];

/** A repository with a space in its path and its own copy of Counterfoil, driven through one script. */
export async function drive(agent, files, script, { installed = true, hooks = [agent] } = {}) {
  const out = tempFolder({ "script.json": JSON.stringify({ prompt: "fix the auth bug", ...script }) });
  const dir = join(out, "my repo");
  const bin = join(dir, "node_modules/.bin");
  writeFiles(dir, { ".gitignore": "node_modules\nreceipts\n", ...files });
  mkdirSync(bin, { recursive: true });
  symlinkSync(cliPath, join(bin, "counterfoil"));
  git(dir, "init", "-q", "-b", "main");
  for (const name of hooks) counterfoil(["hook", "install", name], { cwd: dir });
  commit(dir);
  if (!installed) git(dir, "clean", "-qfdx");

  const args = [
    join(repoRoot, "test/agents/drive.mjs"),
    process.env.COUNTERFOIL_AGENTS,
    out,
    agent,
    join(out, "script.json"),
  ];
  const printed = await new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: dir }, (_, stdout, stderr) => resolve(stdout + stderr));
  });
  const read = (path) => readFileSync(join(dir, path), "utf8");
  const all = () =>
    read("receipts/ledger.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(read(`receipts/${JSON.parse(line).file}`)));
  return {
    dir,
    read,
    printed,
    /** All that the model was sent. */
    heard: readFileSync(join(out, "requests.jsonl"), "utf8"),
    turns: () => all().filter(({ agent }) => agent !== undefined),
    /** The exit code of the command that the manual gives to CI. */
    ci: () => counterfoil(["report", "receipts", "--latest", "--against", "."], { cwd: dir }).status,
    doctor: () => counterfoil(["doctor", "--json"], { cwd: dir, env: { HOME: join(out, "home") } }).json,
  };
}
