import { spawnSync } from "node:child_process";
import { CounterfoilError, errorCode } from "@counterfoil/core";

/** Git's output, or undefined if it refused. It writes nothing, and a calling hook's repository does not leak in. */
export function git(cwd: string, args: string[], input = ""): Buffer | undefined {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name)));
  const flags = ["--no-optional-locks", "-c", "core.fsmonitor=false"];
  const { status, stdout, error } = spawnSync("git", [...flags, ...args], { cwd, env, input, maxBuffer: 2 ** 29 });
  if (errorCode(error) === "ENOENT")
    throw new CounterfoilError("program_not_found", "git is not installed, or not on PATH");
  return status === 0 ? stdout : undefined;
}
