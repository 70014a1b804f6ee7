import { isRunnerVariable } from "@counterfoil/runners";
import { type Environment, withoutGitVariables } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

/** Where to fetch from and who commits say nothing of which repository is meant. */
const HARMLESS_GIT = /^GIT_(SSH|SSL_|ASKPASS|TERMINAL_PROMPT|AUTHOR_|COMMITTER_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;
/** Left by a package script or a run of ours that started us; they would mislead the run that we start. */
const OUTER_RUN =
  /^(INIT_CWD|OLDPWD|npm_(package_.*|lifecycle_.*|config_(local_prefix|call|package))|COUNTERFOIL_(\w+_)?(REPORTS|EXITS|ORIGIN|WORKSPACE))$/;

/** The caller's environment, with nothing in it that leads to the user's repository. */
export function workspaceEnvironment(workspace: Workspace, callers: Environment): Environment {
  const kept = Object.entries(withoutGitVariables(callers, HARMLESS_GIT))
    .filter(([name]) => !OUTER_RUN.test(name) && !isRunnerVariable(name))
    .map(([name, value]) => [name, value && workspace.redirect(value)]);
  const { root, origin, dir } = workspace;
  const moved = root !== origin.root && { COUNTERFOIL_ORIGIN: origin.root, COUNTERFOIL_WORKSPACE: root };
  return { ...Object.fromEntries(kept), PWD: dir, ...moved };
}

export function replaceFolder(text: string, folder: string, replacement: string): string {
  if (!text.includes(folder)) return text;
  const literal = folder.replace(/[^\w/]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g"), () => replacement);
}
