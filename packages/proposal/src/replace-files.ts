import {
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  renameSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { couldNot, errorCode, fillDraft, makeDrafts, sha256Hex } from "@counterfoil/core/internal";
import { closeJournal, earlierOf, type Plan, removeIfEmpty, reverse, stagingIn, writePlan } from "./journal.js";

export interface Replacement {
  path: string;
  /** The bytes of the file that stands at `path` now, if one does. */
  present?: Uint8Array;
  /** Undefined removes the file. */
  content?: Uint8Array;
  /** The file whose owner, mode and other attributes the new one takes: itself, or the one that is renamed to it. */
  like?: string;
  /** Undefined leaves that as it is. */
  executable?: boolean;
}

/** A file that cannot be replaced without a change to one of its attributes. */
export interface Unkept {
  path: string;
  cause: string;
}

/**
 * Makes every replacement or none. Each is one rename, so a file is wholly old or wholly new at any instant.
 * It never yields, so no signal handler can run in the middle. Call it under the promotion's lock.
 */
export function replaceFiles(dir: string, replacements: readonly Replacement[]): Unkept[] {
  const written = replacements.filter(({ content }) => content);
  // Those with attributes come first, since their drafts are numbered from 0. Removals clear the way for all.
  const drafted = [...written.filter(({ like }) => like), ...written.filter(({ like }) => !like)];
  const removed = replacements.filter(({ content, present }) => present && !content);
  const ordered = [...removed, ...drafted];
  reverse(dir);
  try {
    mkdirSync(stagingIn(dir), { mode: 0o700 });
    const unkept = writeDrafts(dir, drafted);
    if (unkept.length > 0) {
      closeJournal(dir);
      return unkept;
    }
    const plan = planFor(dir, ordered);
    writePlan(dir, plan);
    for (const [step, { path }] of removed.entries()) renameSync(join(dir, path), earlierOf(dir, step));
    for (const folder of plan.folders) mkdirSync(join(dir, folder));
    for (const [draft, { path }] of drafted.entries()) {
      setAside(join(dir, path), earlierOf(dir, removed.length + draft));
      renameSync(draftOf(dir, draft), join(dir, path));
    }
  } catch (error) {
    reverse(dir);
    throw couldNot(`promote the patch, and ${leftAsTheyWere(replacements)}`, error);
  }
  closeJournal(dir);
  for (const { path } of removed) {
    for (let folder = dirname(path); folder !== "." && removeIfEmpty(join(dir, folder)); ) folder = dirname(folder);
  }
  return [];
}

export const leftAsTheyWere = (files: readonly { path: string }[]) =>
  `these files are as they were (${files.map(({ path }) => path).join(", ")})`;

const draftOf = (dir: string, index: number) => join(stagingIn(dir), `${index}`);

function writeDrafts(dir: string, drafted: readonly Replacement[]): Unkept[] {
  const originals = drafted.flatMap(({ like }) => (like ? join(dir, like) : []));
  const failures = makeDrafts(originals, stagingIn(dir));
  return drafted.flatMap(({ path, present, content = "", executable }, index) => {
    const [draft, original, failure] = [draftOf(dir, index), originals[index], failures.get(index)];
    if (failure) return { path, cause: `its attributes could not be copied (${failure})` };
    try {
      if (original === undefined) writeFileSync(draft, content, { mode: executable ? 0o777 : 0o666 });
      else {
        const { mode, atimeMs, mtimeMs } = lstatSync(original);
        const write = () => {
          writeFileSync(draft, content);
          if (present && Buffer.from(content).equals(present)) utimesSync(draft, atimeMs / 1000, mtimeMs / 1000);
        };
        fillDraft(draft, original, write, { mode: withExecutableBit(mode, executable) });
      }
      return [];
    } catch (error) {
      if (errorCode(error) !== "attributes_not_kept") throw error;
      return { path, cause: couldNot("replace it", error).message };
    }
  });
}

function planFor(dir: string, ordered: readonly Replacement[]): Plan {
  const folders = new Set<string>();
  const need = (folder: string) => {
    if (folder === "." || folders.has(folder) || statOf(join(dir, folder))?.isDirectory()) return;
    need(dirname(folder));
    folders.add(folder);
  };
  for (const { path, content } of ordered) if (content) need(dirname(path));
  const digest = (bytes: Uint8Array | undefined) => (bytes ? sha256Hex(bytes) : null);
  const steps = ordered.map(({ path, present, content }) => ({
    path,
    before: digest(present),
    after: digest(content),
  }));
  return { steps, folders: [...folders] };
}

/** A file is hard-linked, so that its path is never missing. A folder, which is empty by now, is moved. */
function setAside(path: string, earlier: string): void {
  const stats = statOf(path);
  if (!stats) return;
  if (stats.isDirectory()) return void renameSync(path, earlier);
  try {
    linkSync(path, earlier);
  } catch {
    // Not every file system has hard links.
    copyFileSync(path, earlier);
  }
}

/** Keeps a file's other permissions: whoever may read it may run it. */
function withExecutableBit(mode: number, executable: boolean | undefined): number {
  if (executable === undefined || executable === Boolean(mode & 0o100)) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
