import { copyFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../assets.js";
import type { Environment } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

const hookFolder = ({ scratch }: Workspace) => join(scratch, "python-hook");

/** Has every Python that starts under this environment load our hook. */
export function withPythonHook(workspace: Workspace, env: Environment): Environment {
  // A copy, since Python writes bytecode beside it.
  const folder = hookFolder(workspace);
  mkdirSync(folder, { recursive: true });
  copyFileSync(asset("python-hook/sitecustomize.py"), join(folder, "sitecustomize.py"));
  return { ...env, PYTHONPATH: env.PYTHONPATH ? `${folder}:${env.PYTHONPATH}` : folder };
}

/** A command that sets its own PYTHONPATH would otherwise drop the hook. */
export function keepPythonHook(workspace: Workspace, argument: string): string {
  const folder = hookFolder(workspace);
  return /^[\w/.-]+$/.test(folder) ? argument.replace(/(?<=^|[\s;(])PYTHONPATH=/g, `$&${folder}:`) : argument;
}

/** Python environments directly in the project's folder or at the top, as paths from the top. */
export function findVirtualEnvs(root: string, prefix: string): string[] {
  return [...new Set([prefix, ""])]
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)))
    .filter((path) => existsSync(join(root, path, "pyvenv.cfg")) && existsSync(join(root, path, "bin/python")));
}
