import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
} from "node:fs";
import { CounterfoilError, errorCode, sha256Hex } from "@counterfoil/core";
import type { Entry } from "@counterfoil/snapshot";
import { ancestors, locate, type RawPath } from "./paths.js";
import { sameContent } from "./plan.js";
import { isFolder, type Step } from "./steps.js";
import { contentName, contentPath, put, verifiedPath } from "./store.js";

/** Carries out one step. Returns where the content that it replaced can be found. */
export function apply(root: string, step: Step): string | undefined {
  try {
    return change(root, step);
  } catch (error) {
    if (errorCode(error) !== "EACCES") throw error;
    // A read-only folder is opened for this one step.
    const parent = locate(root, ancestors(step.path).at(-1) ?? ".");
    const { mode } = lstatSync(parent);
    if (mode & constants.S_IWUSR) throw error;
    chmodSync(parent, mode | constants.S_IWUSR);
    try {
      return change(root, step);
    } finally {
      chmodSync(parent, mode);
    }
  }
}

function change(root: string, { path, left, wanted }: Step): string | undefined {
  const location = locate(root, path);
  if (wanted && sameContent(left, wanted)) {
    chmodSync(location, wanted.mode);
    return undefined;
  }
  const kept = left?.digest ? keepReplaced(location, left) : undefined;
  if (!wanted) (isFolder(left) ? rmdirSync : unlinkSync)(location);
  else if (!isFolder(wanted)) restore(root, path, wanted);
  else {
    mkdirSync(location, { recursive: true, mode: wanted.mode });
    chmodSync(location, wanted.mode);
  }
  return kept;
}

/** The cap does not hold here: nothing is replaced that could not be kept. */
function keepReplaced(location: Buffer, entry: Entry): string {
  if (!verifiedPath(entry) && !put(location, entry)) {
    throw new CounterfoilError("not_kept", "its present content could not be kept first");
  }
  const path = contentPath(contentName(entry));
  utimesSync(path, new Date(), new Date());
  return path;
}

function restore(root: string, path: RawPath, wanted: Entry): void {
  const parent = ancestors(path).at(-1) ?? ".";
  mkdirSync(locate(root, parent), { recursive: true });
  // The name is the same on every try, so the next one clears what an interrupted one left.
  const draft = locate(root, `${parent}/.counterfoil-undo-${sha256Hex(path).slice(0, 16)}`);
  const content = contentPath(contentName(wanted));
  try {
    rmSync(draft, { force: true });
    if (wanted.type === "symlink") symlinkSync(readFileSync(content), draft);
    else {
      copyFileSync(content, draft, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      chmodSync(draft, wanted.mode);
    }
    renameSync(draft, locate(root, path));
  } finally {
    rmSync(draft, { force: true });
  }
}
