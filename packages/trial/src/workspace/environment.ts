import { join } from "node:path";
import { isRunnerVariable, withoutTaskCaches } from "@counterfoil/runners";
import { type Environment, withoutGitVariables } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

/** Where to fetch from and who commits say nothing of which repository is meant. */
const HARMLESS_GIT = /^GIT_(SSH|SSL_|ASKPASS|TERMINAL_PROMPT|AUTHOR_|COMMITTER_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;
/** Left by a package script or a run of ours that started us; they would mislead the run that we start. */
const OUTER_RUN =
  /^(INIT_CWD|OLDPWD|npm_(package_.*|lifecycle_.*|config_(local_prefix|call|package))|COUNTERFOIL_(\w+_)?(REPORTS|EXITS|ORIGIN|WORKSPACE))$/;

/** The caller's environment, with nothing in it that leads to the user's repository or to a cache of results. */
export function workspaceEnvironment(workspace: Workspace, callers: Environment): Environment {
  const kept = Object.entries(withoutGitVariables(callers, HARMLESS_GIT))
    .filter(([name]) => !OUTER_RUN.test(name) && !isRunnerVariable(name))
    .map(([name, value]) => [name, value && workspace.redirect(value)]);
  const { root, origin, dir } = workspace;
  const moved = root !== origin.root && { COUNTERFOIL_ORIGIN: origin.root, COUNTERFOIL_WORKSPACE: root };
  return withoutTaskCaches({ ...Object.fromEntries(kept), PWD: dir, ...moved });
}

/** Puts the project's `.venv` first on PATH, unless the caller has activated another environment. */
export function activateVirtualEnv({ dir, root }: Workspace, env: Environment, exists: (path: string) => boolean) {
  const found = [dir, root].map((folder) => join(folder, ".venv")).find((path) => exists(join(path, "bin")));
  // uv would otherwise install the project again for each run, and need the network to do it.
  const installed = found || env.VIRTUAL_ENV ? { UV_NO_SYNC: "1", ...env } : env;
  return found && !env.VIRTUAL_ENV ? { ...installed, VIRTUAL_ENV: found, PATH: `${found}/bin:${env.PATH}` } : installed;
}

export function replaceFolder(text: string, folder: string, replacement: string): string {
  if (!text.includes(folder)) return text;
  const literal = folder.replace(/[^\w/]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g"), () => replacement);
}
