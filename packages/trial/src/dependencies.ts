import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { isPackages, isProjectFile, TOOLS } from "@counterfoil/runners/internal";
import { type Environment, fromBytes, toBytes } from "./trees/git.js";
import { namesIn, type Origin } from "./workspace/disk.js";

/** Tools write to these as they run. */
const CHANGING = /^(\.cache|\.vite(-temp|st)?|\.tmp|__pycache__)$/;
const LOCAL_SETTINGS = /(^|\/)(\.env|\.pnp\.)[^/]*$|\.env$|local[^/]*$/;
const OF_THE_CALLER = /^(_|PWD|OLDPWD|INIT_CWD|SHLVL|GIT_\w+|npm_\w+|COUNTERFOIL_TREE_\w+)$/;
const PASSING =
  /^((GITHUB|RUNNER|CI|BUILDKITE|BITBUCKET|SSH|TMUX|TERM|VSCODE|ITERM|KITTY)_\w+|TMUX|WINDOWID|LINES|COLUMNS|HOSTNAME|\w*(SESSION|INVOCATION|BUILD|RUN)_(ID|NUMBER)|JOURNAL_STREAM)$/;

/** Changes when a package in one of these folders is installed, removed or replaced, or a file at its top is edited. */
export function stampFolders(folders: readonly string[]): string {
  return sha256Hex(folders.flatMap((folder) => stampsIn(folder, 2)).join("\n"));
}

function stampsIn(folder: string, depth: number): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => !CHANGING.test(name));
  } catch {
    return [];
  }
  return names.flatMap((name) => {
    const path = join(folder, name);
    const stamp = stampOf(path);
    return stamp
      ? `${path} ${stamp}`
      : [path, ...(depth > 1 ? stampsIn(path, name.startsWith("@") ? depth : depth - 1) : [])];
  });
}

/** Undefined for a folder, whose own time moves with every cache that is written into it. */
function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? undefined : `${stats.size} ${stats.ctimeMs}`;
  } catch {
    return "absent";
  }
}

/** Changes with what a run takes from the user's folder: installed packages, and local settings such as `.env`. */
export function stampIgnored({ root, prefix, virtualEnvs }: Origin, paths: readonly string[]): string {
  const manifests = paths.filter(isProjectFile);
  const projects = [...new Set([".", prefix || ".", ...manifests.map((path) => join(prefix, path, ".."))])];
  const sites = virtualEnvs.flatMap((path) => {
    const lib = join(root, path, "lib");
    return existsSync(lib) ? readdirSync(lib).map((version) => join(lib, version, "site-packages")) : [];
  });
  const tracked = new Set(prefix ? paths.map((path) => join(prefix, path)) : paths);
  const untracked = projects
    .flatMap((project) => namesIn(root, toBytes(project)).map(fromBytes))
    .filter((path) => !tracked.has(path));
  const local = untracked
    .filter((path) => LOCAL_SETTINGS.test(path))
    .map((path) => `${path} ${stampOf(join(root, path))}`);
  return sha256Hex(stampFolders([...untracked.filter(isPackages).map((path) => join(root, path)), ...sites]) + local);
}

/** Any variable may decide which tests there are. Of those that differ in every terminal or job, only the name counts. */
export function stampEnvironment(env: Environment): string {
  const lasting = Object.entries(env).filter(([name]) => !OF_THE_CALLER.test(name));
  return sha256Hex(JSON.stringify(lasting.map(([name, value]) => [name, PASSING.test(name) || value]).sort()));
}

/** Names the compilers and interpreters that a run would find. */
export function stampTools({ PATH = "" }: Environment, program: string): string[] {
  return [program, ...TOOLS].map((name) => {
    const path = PATH.split(":")
      .map((folder) => join(folder, name))
      .find(existsSync);
    return path ? `${path} ${stampOf(path)}` : "";
  });
}
