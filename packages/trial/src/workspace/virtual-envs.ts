import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

/** Python environments directly in the project's folder or at the top, as paths from the top. */
export function findVirtualEnvs(root: string, prefix: string): string[] {
  return [...new Set([prefix, ""])]
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)))
    .filter((path) => existsSync(join(root, path, "pyvenv.cfg")) && existsSync(join(root, path, "bin/python")));
}

/** Links each one that the workspace lacks. The start-up hook in `assets` redirects their editable installs. */
export function borrowVirtualEnvs({ origin, root }: Workspace): boolean {
  const missing = origin.virtualEnvs.filter((path) => !existsSync(join(root, path)));
  for (const path of missing) symlinkSync(join(origin.root, path), join(root, path));
  return missing.length > 0;
}

/** Puts the project's `.venv` first on PATH, unless the caller has activated an environment. */
export function activateVirtualEnv({ dir, root }: Workspace, env: Environment): Environment {
  const found = [dir, root].map((folder) => join(folder, ".venv")).find((path) => existsSync(join(path, "bin")));
  return found && !env.VIRTUAL_ENV ? { ...env, VIRTUAL_ENV: found, PATH: `${join(found, "bin")}:${env.PATH}` } : env;
}

/** Keeps Python and uv from writing to an environment that is the user's. */
export const READ_ONLY_PYTHON = { PYTHONDONTWRITEBYTECODE: "1", UV_NO_SYNC: "1" };
