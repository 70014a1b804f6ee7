import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core";
import { fromBytes } from "../trees/git.js";
import type { Workspace } from "./workspace.js";

/** Tools write to these, and what they hold was built from the user's tree. */
const CACHES = /^\.(cache|vite|vite-temp|vitest|tmp)$/;

/** What an installer keeps for itself, such as pnpm's store. Through a link, it would write to the user's. */
const INSTALLER_STATE = /^\.(?!bin\/)/;

/** Fills in each `node_modules` that the user's tree has and the workspace lacks. Returns whether there was one. */
export function borrowNodeModules(workspace: Workspace): boolean {
  const missing = installedFolders(workspace);
  for (const path of missing) mirrorPackages(workspace, join(workspace.origin.root, path), join(workspace.root, path));
  return missing.length > 0 || workspace.borrowedForSetup;
}

/** Each `node_modules`, from the top, that the user's tree has and in which the workspace has no package. */
export function installedFolders({ origin, root, entries }: Workspace): string[] {
  const manifests = entries.filter(({ name }) => name.endsWith("/package.json"));
  const projects = new Set([".", origin.prefix || ".", ...manifests.map(({ name }) => dirname(fromBytes(name)))]);
  return [...projects]
    .map((project) => join(project, "node_modules"))
    .filter((path) => existsSync(join(origin.root, path, "/")) && !holdsPackages(join(root, path)));
}

/** A build may have made the folder for its cache alone. */
export function holdsPackages(folder: string): boolean {
  if (!existsSync(`${folder}/`)) return lstatSync(folder, { throwIfNoEntry: false }) !== undefined;
  return readdirSync(folder).some((name) => /^(\.pnpm$|\.bin$|\.package-lock\.json$|[^.])/.test(name));
}

/**
 * Links each package on its own, so that those which are the project's own code can lead into the workspace.
 * Returns the paths that it made. With `copy`, a package that is a real folder is copied.
 */
export function mirrorPackages(
  workspace: Workspace,
  installed: string,
  mirror: string,
  { forInstaller = false, copy = false } = {},
): string[] {
  const names = entriesOf(installed).filter((name) => !(forInstaller && INSTALLER_STATE.test(name)));
  const packages = names.map((name) => {
    const real = realLocation(join(installed, name));
    const inner = relativeInside(workspace.origin.root, real);
    const isOwn = inner !== undefined && !inner.split("/").includes("node_modules");
    return { name, real, own: isOwn ? workspace.counterpart(real) : undefined };
  });
  const ownNames = packages.filter(({ own }) => own).map(({ name }) => JSON.stringify(name));
  return packages.flatMap(({ name, real, own }) => {
    const path = join(mirror, name);
    if (lstatSync(path, { throwIfNoEntry: false })) return [];
    mkdirSync(dirname(path), { recursive: true });
    if (name.startsWith(".bin/")) symlinkSync(programTarget(workspace, join(installed, name)), path);
    // From its real place, a plugin would find the user's copy of the package that it extends.
    else if (!own && real === join(installed, name) && (copy || mentions(real, ownNames)))
      cpSync(real, path, { recursive: true, verbatimSymlinks: copy });
    else symlinkSync(own ?? real, path);
    return path;
  });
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
