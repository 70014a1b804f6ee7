import { mkdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { CounterfoilError, couldNot, errorCode } from "./errors.js";

/** `path` as seen from `root` (empty for the root itself), or undefined when it lies outside. Reads no disk. */
export function relativeInside(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === ".." || inner.startsWith("../") ? undefined : inner;
}

/** Where a write to `path` would land: links are followed, dangling ones too, and the end need not exist. */
export function realLocation(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    if (errorCode(error) !== "ENOENT" && errorCode(error) !== "ENOTDIR") throw couldNot(`resolve ${path}`, error);
  }
  const parent = realLocation(dirname(absolute));
  const here = join(parent, basename(absolute));
  const target = linkTarget(here);
  return target === undefined ? here : realLocation(resolve(parent, target));
}

export function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** The real location of `path` under `root`. Throws `path_outside_root` if it, or a link on the way, leaves. */
export function resolveInside(root: string, path: string): string {
  const realRoot = realLocation(root);
  const real = realLocation(resolve(realRoot, path));
  if (relativeInside(realRoot, real) === undefined) {
    throw new CounterfoilError("path_outside_root", `${path} leads outside ${root}`);
  }
  return real;
}

/** Where our files of one kind live for this user, by the XDG rules. Nothing is created. */
export function userFolderPath(kind: "cache" | "state", ...parts: string[]): string {
  const configured = process.env[kind === "cache" ? "XDG_CACHE_HOME" : "XDG_STATE_HOME"];
  const base =
    configured && isAbsolute(configured) ? configured : join(homedir(), kind === "cache" ? ".cache" : ".local/state");
  return join(base, "counterfoil", ...parts);
}

/** `userFolderPath`, created if need be, and private to the user. */
export function ensureUserFolder(kind: "cache" | "state", ...parts: string[]): string {
  const folder = userFolderPath(kind, ...parts);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw couldNot(`create ${folder}`, error);
  }
  return folder;
}
