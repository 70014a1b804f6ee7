import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { asset } from "../assets.js";
import type { Environment } from "../trees/git.js";
import { replaceFolder } from "./environment.js";
import type { Workspace } from "./workspace.js";

const MAX_SCRIPT_BYTES = 65_536;

const hookFolder = ({ scratch }: Workspace) => join(scratch, "python-hook");

/** Keeps every Python that starts under this environment from importing the user's copy of the project. */
export function withPythonHook(workspace: Workspace, env: Environment): Environment {
  // A copy, since Python writes bytecode beside it.
  const folder = hookFolder(workspace);
  mkdirSync(folder, { recursive: true });
  copyFileSync(asset("python-hook/sitecustomize.py"), join(folder, "sitecustomize.py"));
  const PYTHONPATH = env.PYTHONPATH ? `${folder}:${env.PYTHONPATH}` : folder;
  return { ...env, PYTHONPATH, COUNTERFOIL_ORIGIN: workspace.origin.root, COUNTERFOIL_WORKSPACE: workspace.root };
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

/** Fills in each of these that the workspace lacks. Returns whether there was one. */
export function borrowVirtualEnvs(workspace: Workspace, paths = workspace.origin.virtualEnvs): boolean {
  const { origin, root } = workspace;
  const missing = paths.filter((path) => !existsSync(join(root, path)));
  for (const path of missing) mirrorVirtualEnv(join(origin.root, path), join(root, path), hookFolder(workspace));
  return missing.length > 0;
}

/** Before a setup command, whose `pip install` would otherwise land in the environment that the user has activated. */
export function borrowActiveEnv(workspace: Workspace, { VIRTUAL_ENV: active }: Environment): boolean {
  const { root, virtualEnvs } = workspace.origin;
  return borrowVirtualEnvs(
    workspace,
    virtualEnvs.filter((path) => join(root, path) === active),
  );
}

/** An empty environment that imports from the installed one, and always loads the hook. An install lands here. */
function mirrorVirtualEnv(installed: string, mirror: string, hook: string): void {
  mkdirSync(join(mirror, "bin"), { recursive: true });
  for (const name of readdirSync(installed)) {
    if (name === "lib64") symlinkSync("lib", join(mirror, name));
    else if (name === "pyvenv.cfg") copyFileSync(join(installed, name), join(mirror, name));
    else if (name !== "bin" && name !== "lib") symlinkSync(join(installed, name), join(mirror, name));
  }
  for (const name of readdirSync(join(installed, "bin"))) mirrorProgram(installed, mirror, `bin/${name}`);
  for (const version of existsSync(join(installed, "lib")) ? readdirSync(join(installed, "lib")) : []) {
    const packages = join("lib", version, "site-packages");
    const [lender, first] = [join(installed, packages), hook].map((path) => JSON.stringify(path));
    mkdirSync(join(mirror, packages), { recursive: true });
    const line = `import site, sys; site.addsitedir(${lender}); sys.path.insert(0, ${first})\n`;
    writeFileSync(join(mirror, packages, "counterfoil.pth"), line);
  }
}

/** Scripts name their environment by its absolute path. */
function mirrorProgram(installed: string, mirror: string, name: string): void {
  const [from, to] = [join(installed, name), join(mirror, name)];
  const stats = lstatSync(from);
  const text = stats.isFile() && stats.size < MAX_SCRIPT_BYTES ? readFileSync(from, "utf8") : undefined;
  if (text === undefined || text.includes("\0")) {
    const target = stats.isSymbolicLink() ? readlinkSync(from) : from;
    symlinkSync(target.startsWith("../") ? from : target, to);
    return;
  }
  const moved = replaceFolder(replaceFolder(text, installed, mirror), realpathSync(installed), mirror);
  writeFileSync(to, moved, { mode: stats.mode });
}

/** Puts the project's `.venv` first on PATH, unless the caller has activated another environment. */
export function activateVirtualEnv(workspace: Workspace, env: Environment): Environment {
  if (env.VIRTUAL_ENV) return { ...env, VIRTUAL_ENV: workspace.counterpart(env.VIRTUAL_ENV) ?? env.VIRTUAL_ENV };
  const candidates = [workspace.dir, workspace.root].map((folder) => join(folder, ".venv"));
  const found = candidates.find((path) => existsSync(join(path, "bin")));
  return found ? { ...env, VIRTUAL_ENV: found, PATH: `${join(found, "bin")}:${env.PATH}` } : env;
}

/** Keeps Python from writing to the packages that are the user's, and uv from installing them again. */
export const BORROWED_PYTHON = { PYTHONDONTWRITEBYTECODE: "1", UV_NO_SYNC: "1" };
