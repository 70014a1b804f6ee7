import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core";
import { fromBytes } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

/** Tools write to these, and what they hold was built from the user's tree. */
const CACHES = /^\.(cache|vite|vite-temp|vitest|tmp)$/;

/** Fills in each `node_modules` that the user's tree has and the workspace lacks. Returns whether there was one. */
export function borrowNodeModules(workspace: Workspace): boolean {
  const { root, prefix } = workspace.origin;
  const manifests = workspace.entries.filter(({ name }) => name.endsWith("/package.json"));
  const projects = new Set([".", prefix || ".", ...manifests.map(({ name }) => dirname(fromBytes(name)))]);
  const missing = [...projects]
    .map((project) => join(project, "node_modules"))
    .filter((path) => existsSync(join(root, path)) && !existsSync(join(workspace.root, path)));
  for (const path of missing) mirrorPackages(workspace, join(root, path), join(workspace.root, path));
  return missing.length > 0;
}

/** Links each package on its own, so that those which are the project's own code can lead into the workspace. */
export function mirrorPackages(workspace: Workspace, installed: string, mirror: string): void {
  const packages = entriesOf(installed).map((name) => {
    const real = realLocation(join(installed, name));
    const inner = relativeInside(workspace.origin.root, real);
    const isOwn = inner !== undefined && !inner.split("/").includes("node_modules");
    return { name, real, own: isOwn ? workspace.counterpart(real) : undefined };
  });
  const ownNames = packages.filter(({ own }) => own).map(({ name }) => JSON.stringify(name));
  for (const { name, real, own } of packages) {
    const path = join(mirror, name);
    mkdirSync(dirname(path), { recursive: true });
    if (name.startsWith(".bin/")) symlinkSync(programTarget(workspace, join(installed, name)), path);
    // From its real place, a plugin would find the user's copy of the package that it extends.
    else if (!own && real === join(installed, name) && mentions(real, ownNames))
      cpSync(real, path, { recursive: true });
    else symlinkSync(own ?? real, path);
  }
}

function entriesOf(installed: string): string[] {
  return readdirSync(installed)
    .filter((name) => !CACHES.test(name))
    .flatMap((name) => {
      const holdsMore = (name === ".bin" || name.startsWith("@")) && existsSync(join(installed, name, "/"));
      return holdsMore ? readdirSync(join(installed, name)).map((inner) => `${name}/${inner}`) : [name];
    });
}

/** A relative link keeps its text, and so passes through the mirrored package. */
function programTarget(workspace: Workspace, program: string): string {
  try {
    const target = readlinkSync(program);
    if (isAbsolute(target)) return workspace.counterpart(target) ?? target;
    return target.startsWith("../../") ? (workspace.counterpart(realLocation(program)) ?? program) : target;
  } catch {
    return program;
  }
}

function mentions(packageFolder: string, quotedNames: readonly string[]): boolean {
  const manifest = join(packageFolder, "package.json");
  if (quotedNames.length === 0 || !existsSync(manifest)) return false;
  const text = readFileSync(manifest, "utf8");
  return quotedNames.some((name) => text.includes(`${name}:`));
}
