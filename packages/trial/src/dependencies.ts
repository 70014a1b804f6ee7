import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import type { Environment } from "./trees/git.js";
import type { Origin } from "./workspace/workspace.js";

const TOOLS = ["node", "python3", "python", "go", "cargo", "rustc", "java"];
/** Tools write to these as they run. */
const CHANGING = /^(\.cache|\.vite(-temp|st)?|\.tmp|__pycache__)$/;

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

/** The folders of installed dependencies that a run uses from the user's tree. */
export function lentFolders({ root, prefix, virtualEnvs }: Origin, manifests: readonly string[]): string[] {
  const projects = new Set(["", prefix, ...manifests.map((path) => join(prefix, path, ".."))]);
  const sites = virtualEnvs.flatMap((path) => {
    const lib = join(root, path, "lib");
    return existsSync(lib) ? readdirSync(lib).map((version) => join(lib, version, "site-packages")) : [];
  });
  return [...[...projects].map((project) => join(root, project, "node_modules")), ...sites];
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
