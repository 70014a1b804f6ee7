import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { CounterfoilError, couldNot } from "@counterfoil/core";

export interface Replacement {
  path: string;
  /** Whether a file stands at `path` now. */
  exists: boolean;
  /** Undefined removes the file. */
  content: Uint8Array | undefined;
  executable: boolean;
}

/**
 * Makes every replacement or none. All new content is written aside first, and each step after that can be undone.
 * It never yields, so no signal handler can run in the middle.
 */
export function replaceFiles(dir: string, replacements: readonly Replacement[]): void {
  const undo: (() => void)[] = [];
  let staging: string | undefined;
  try {
    staging = mkdtempSync(join(dir, ".counterfoil-promote-"));
    swap(dir, staging, replacements, undo);
  } catch (error) {
    rollBack(undo, staging);
    if (staging) rmSync(staging, { recursive: true, force: true });
    throw couldNot("promote the patch, and your files are as they were", error);
  }
  rmSync(staging, { recursive: true, force: true });
}

function swap(dir: string, staging: string, replacements: readonly Replacement[], undo: (() => void)[]): void {
  const steps = replacements.map((each, index) => ({
    ...each,
    target: join(dir, each.path),
    fresh: join(staging, `new-${index}`),
    backup: join(staging, `old-${index}`),
  }));
  const move = (from: string, to: string) => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };
  const makeFolder = (folder: string) => {
    if (existsSync(folder)) return;
    makeFolder(dirname(folder));
    mkdirSync(folder);
    undo.push(() => rmdirSync(folder));
  };
  const pruneFolder = (folder: string) => {
    if (folder === dir || readdirSync(folder).length > 0) return;
    const { mode } = lstatSync(folder);
    rmdirSync(folder);
    undo.push(() => mkdirSync(folder, { mode }));
    pruneFolder(dirname(folder));
  };

  for (const { content, exists, executable, target, fresh } of steps) {
    if (!content) continue;
    writeFileSync(fresh, content, { mode: executable ? 0o777 : 0o666 });
    if (exists) chmodSync(fresh, withExecutableBit(lstatSync(target).mode & 0o777, executable));
  }
  for (const { exists, target, backup } of steps) if (exists) move(target, backup);
  for (const { content, target } of steps) {
    const staysInUse = steps.some((other) => other.content && other.target.startsWith(`${dirname(target)}/`));
    if (!content && !staysInUse && existsSync(dirname(target))) pruneFolder(dirname(target));
  }
  for (const { content, target, fresh } of steps) {
    if (!content) continue;
    makeFolder(dirname(target));
    move(fresh, target);
  }
}

/** Keeps a file's other permissions: whoever may read it may run it. */
function withExecutableBit(mode: number, executable: boolean): number {
  if (executable === Boolean(mode & 0o100)) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

function rollBack(undo: (() => void)[], staging: string | undefined): void {
  try {
    for (const step of undo.reverse()) step();
  } catch (error) {
    const message = `the promotion failed and could not be undone; the earlier files are in ${staging}`;
    throw new CounterfoilError("promotion_incomplete", message, { cause: error });
  }
}
