import { existsSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, sha256Hex, userFolderPath } from "@counterfoil/core";
import { removeFolder } from "./sweep.js";

// To write a big tree and remove it again costs more than all else in a check, so one workspace for each project
// waits in the user's cache. It is moved there and back by one rename, which is also its lock. It only saves time,
// so no fault here is an error.

const FOLDER = "workspaces";
const RECORD = "held.json";
const MAX_KEPT = 4;
const MAX_BYTES = 512 * 1024 * 1024;

/** What a workspace holds, and what it takes to tell whether each file still is as it was written. */
export interface Held {
  /** Names all that decides, beside the tree, how a file is written. */
  settings: string;
  entries: readonly { name: string; mode: string; id: string }[];
  /** When the last checkout ended, by the file system's clock. */
  readyAt: number;
  /** The inode of each folder. Moving a folder leaves the times of its files as they were. */
  folders: Record<string, number>;
}

const placeFor = (project: string) => userFolderPath("cache", FOLDER, sha256Hex(project).slice(0, 32));

/** Moves the project's kept workspace, if there is one, to `folder`. */
export function takeKept(project: string, folder: string): Held | undefined {
  try {
    renameSync(placeFor(project), folder);
    const [digest, text = ""] = readFileSync(join(folder, RECORD), "utf8").split("\n");
    rmSync(join(folder, RECORD));
    return sha256Hex(text) === digest ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a rename can take a folder to the cache. */
export function canKeep(folder: string): boolean {
  try {
    return lstatSync(folder).dev === lstatSync(ensureUserFolder("cache", FOLDER)).dev;
  } catch {
    return false;
  }
}

/** Moves a workspace of `bytes` to the cache, where it takes the place of the one least recently used. */
export function keep(project: string, folder: string, held: Held, bytes: number): boolean {
  try {
    if (bytes > MAX_BYTES) return false;
    const text = JSON.stringify(held);
    writeFileSync(join(folder, RECORD), `${sha256Hex(text)}\n${text}`);
    renameSync(folder, placeFor(project));
    // Into the caller's scratch folder, which goes however the caller ends.
    for (const [index, { path }] of listKept().slice(MAX_KEPT).entries()) renameSync(path, `${folder}-old-${index}`);
    return true;
  } catch {
    return false;
  }
}

/** Removes the workspaces that were last used before a time, and returns how many bytes that freed. */
export function pruneWorkspaces(usedBeforeMs: number): number {
  let freed = 0;
  for (const { path } of listKept().filter(({ usedAt }) => usedAt < usedBeforeMs)) {
    // Renamed first, so that no check takes it half removed.
    const claimed = `${path}.going`;
    renameSync(path, claimed);
    for (const name of readdirSync(claimed, { recursive: true, encoding: "utf8" })) {
      freed += lstatSync(join(claimed, name), { throwIfNoEntry: false })?.size ?? 0;
    }
    removeFolder(claimed);
  }
  return freed;
}

/** The most recently used first. */
function listKept(): { path: string; usedAt: number }[] {
  const folder = userFolderPath("cache", FOLDER);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name))
    .map((path) => ({ path, usedAt: lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt);
}
