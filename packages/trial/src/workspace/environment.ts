import { existsSync } from "node:fs";
import { isRunnerVariable } from "@counterfoil/runners";
import { type Environment, withoutGitVariables } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

/** Where to fetch from and who commits say nothing of which repository is meant. */
const HARMLESS_GIT = /^GIT_(SSH|SSL_|ASKPASS|TERMINAL_PROMPT|AUTHOR_|COMMITTER_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;
/** Left by a package script or a run of ours that started us; they would mislead the run that we start. */
const OUTER_RUN =
  /^(INIT_CWD|OLDPWD|npm_(package_.*|lifecycle_.*|config_(local_prefix|call|package))|COUNTERFOIL_(\w+_)?(REPORTS|EXITS))$/;

/** The caller's environment, with nothing in it that leads back to the user's code or repository. */
export function workspaceEnvironment(workspace: Workspace, callers: Environment): Environment {
  const kept = Object.entries(withoutGitVariables(callers, HARMLESS_GIT)).filter(
    ([name]) => !OUTER_RUN.test(name) && !isRunnerVariable(name),
  );
  const env: Environment = { ...Object.fromEntries(kept), PWD: workspace.dir };
  for (const name of ["PYTHONPATH", "NODE_PATH", "NODE_OPTIONS"]) env[name] &&= redirectPaths(workspace, env[name]);
  // Tools in an ignored folder have no counterpart, and stay where they are.
  env.PATH = env.PATH?.split(":")
    .map((folder) => {
      const counterpart = workspace.counterpart(folder);
      return counterpart && existsSync(counterpart) ? counterpart : folder;
    })
    .join(":");
  return env;
}

/** Points each absolute path into the user's tree, within an argument or a shell line, at the workspace. */
export function redirectPaths({ origin, root }: Workspace, text: string): string {
  return replaceFolder(text, origin.root, root);
}

export function replaceFolder(text: string, folder: string, replacement: string): string {
  if (!text.includes(folder)) return text;
  const literal = folder.replace(/[^\w/]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g"), () => replacement);
}
