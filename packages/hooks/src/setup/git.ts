import { spawnSync } from "node:child_process";
import { CounterfoilError } from "@counterfoil/core";

/** What git prints, or undefined if it fails. */
export function askGit(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd, encoding: "utf8" });
  return status === 0 ? stdout.replace(/\n$/, "") : undefined;
}

/** The top of the repository that holds `dir`, and the way from there to `dir`, which is empty at the top. */
export function repositoryOf(dir: string): { top: string; prefix: string } {
  const top = askGit(dir, "rev-parse", "--show-toplevel");
  if (!top)
    throw new CounterfoilError("not_a_repository", `${dir} is not in a git repository, or git is not installed`);
  return { top, prefix: askGit(dir, "rev-parse", "--show-prefix")?.replace(/\/$/, "") ?? "" };
}
