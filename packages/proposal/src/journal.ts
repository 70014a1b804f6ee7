import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import {
  CounterfoilError,
  couldNot,
  isJsonObject,
  parseJson,
  realLocation,
  withLock,
} from "@counterfoil/core/internal";
import { unsafePathReason } from "@counterfoil/patch";
import { type Entry, readEntry } from "@counterfoil/snapshot/internal";

// A promotion keeps its plan and every earlier file in a folder beside the project's files. The plan is written before
// the first file is touched, and removed after the last, so whoever finds a plan can put everything back.

const FOLDER = ".counterfoil-promote";
const LOCK = `${FOLDER}.lock`;

export interface Plan {
  /** In the order in which they are made. The digests are null on the side where there is no file. */
  steps: { path: string; before: string | null; after: string | null }[];
  /** The folders that it makes, the outermost first. */
  folders: string[];
}

export const stagingIn = (dir: string) => join(dir, FOLDER);
/** Where the file, or the emptied folder, that a step took away waits. */
export const earlierOf = (dir: string, step: number) => join(dir, FOLDER, `old-${step}`);
const planIn = (dir: string) => join(dir, FOLDER, "plan.json");

/** Ties a plan to the folder that we made, so that one which came with a clone or a patch moves nothing. */
const identityOf = (dir: string) => String(lstatSync(stagingIn(dir), { bigint: true }).ino);

export function withPromotionLock<T>(dir: string, work: () => T): Promise<T> {
  return withLock(join(dir, LOCK), work);
}

export function writePlan(dir: string, plan: Plan): void {
  const draft = `${planIn(dir)}.draft`;
  writeFileSync(draft, JSON.stringify({ ...plan, identity: identityOf(dir) }), { flush: true });
  renameSync(draft, planIn(dir));
}

/** From here on, the files stay as they are. */
export function closeJournal(dir: string): void {
  if (existsSync(planIn(dir))) unlinkSync(planIn(dir));
  rmSync(stagingIn(dir), { recursive: true, force: true });
}

export interface Recovery {
  /** The files that are again as they were before the promotion. */
  restored: string[];
  /** Those that were edited after it was cut short, and stay as they are. */
  edited: string[];
}

/** Reverses a promotion that was killed in `dir`. Undefined if it had left every file wholly on one side. */
export async function recoverPromotion(dir: string): Promise<Recovery | undefined> {
  const root = realLocation(dir);
  if (![FOLDER, LOCK].some((name) => existsSync(join(root, name)))) return undefined;
  return withPromotionLock(root, () => reverse(root));
}

/** Safe to repeat, however far the promotion or an earlier reversal came. Call it under the lock. */
export function reverse(dir: string): Recovery | undefined {
  try {
    const plan = readPlan(dir);
    const recovery = plan && putBack(dir, plan);
    closeJournal(dir);
    return recovery;
  } catch (error) {
    const { message } = couldNot("reverse an unfinished promotion", error);
    const advice = `its plan and the earlier files are in ${stagingIn(dir)}; remove that folder once you have what you need`;
    throw new CounterfoilError("promotion_incomplete", `${message}; ${advice}`, { cause: error });
  }
}

function readPlan(dir: string): Plan | undefined {
  const stats = lstatSync(stagingIn(dir), { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && !existsSync(planIn(dir)))) return undefined;
  const isFile = stats.isDirectory() && lstatSync(planIn(dir)).isFile();
  const parsed = isFile ? parseJson(readFileSync(planIn(dir))) : undefined;
  const plan = parsed?.ok && isJsonObject(parsed.value) ? parsed.value : {};
  const { identity, steps, folders } = plan;
  const isOurs = identity === identityOf(dir) && Array.isArray(steps) && Array.isArray(folders);
  const isSafe = (path: unknown) => typeof path === "string" && !unsafePathReason(path);
  if (isOurs && [...steps.map((step) => step?.path), ...folders].every(isSafe)) return { steps, folders };
  throw new CounterfoilError("promotion_incomplete", "an unfinished promotion was not made here, or is damaged");
}

function putBack(dir: string, { steps, folders }: Plan): Recovery {
  const recovery: Recovery = { restored: [], edited: [] };
  const numbered = steps.map((step, index) => ({ ...step, at: join(dir, step.path), earlier: earlierOf(dir, index) }));

  for (const { path, before, after, at, earlier } of numbered) {
    const now = after === null ? null : entryAt(at);
    if (now?.type !== "file") continue;
    if (now.digest !== after) {
      if (now.digest !== before) recovery.edited.push(path);
    } else if (before === null || existsSync(earlier)) {
      if (before === null) unlinkSync(at);
      else renameSync(earlier, at);
      recovery.restored.push(path);
    }
  }
  for (const folder of folders.toReversed()) removeIfEmpty(join(dir, folder));
  // A folder that gave way to a file returns before the files that were taken out of it.
  for (const { path, before, after, at, earlier } of numbered.toReversed()) {
    if ((before !== null && after !== null) || !existsSync(earlier)) continue;
    if (entryAt(at) !== null) recovery.edited.push(path);
    else {
      mkdirSync(dirname(at), { recursive: true });
      renameSync(earlier, at);
      if (after === null) recovery.restored.push(path);
    }
  }
  return recovery;
}

/** Null if nothing stands there. Undefined if a link is on the way, or the path is one that we could not have written. */
function entryAt(path: string): Entry | null | undefined {
  try {
    return realLocation(dirname(path)) === dirname(path) ? readEntry(path) : undefined;
  } catch {
    return undefined;
  }
}

export function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
