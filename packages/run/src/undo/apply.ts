import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { CounterfoilError, errorCode, sha256Hex } from "@counterfoil/core/internal";
import type { Entry } from "@counterfoil/snapshot/internal";
import { type Belongings, restoreAttributes, restoreOwner } from "./belongings.js";
import { Drafts } from "./drafts.js";
import { withFolderOpen } from "./opened-folder.js";
import { ancestors, locate, type RawPath, readable } from "./paths.js";
import { sameContent } from "./plan.js";
import { isFolder, type UndoStep } from "./steps.js";
import { contentName, contentPath, put, verifiedPath } from "./store.js";

const BLOCK_BYTES = 1024 * 1024;

/** What all the steps of one undo share. */
export interface Site {
  root: string;
  belongings: Belongings;
  /** Undefined where the root cannot be written. */
  drafts: Drafts | undefined;
}

const parentOf = (path: RawPath) => ancestors(path).at(-1) ?? ".";

/** Carries out one step. Returns where the content that it replaced can be found. */
export function apply(site: Site, step: UndoStep): string | undefined {
  try {
    return change(site, step);
  } catch (error) {
    const parent = parentOf(step.path);
    if (errorCode(error) !== "EACCES" || lstatSync(locate(site.root, parent)).mode & constants.S_IWUSR) throw error;
    return withFolderOpen(site.root, parent, () => change(site, step));
  }
}

function change(site: Site, { path, left, wanted, after }: UndoStep): string | undefined {
  if (after !== undefined) site.drafts?.require(after);
  const location = locate(site.root, path);
  if (wanted && sameContent(left, wanted)) {
    chmodSync(location, wanted.mode);
    return undefined;
  }
  const kept = left?.digest ? keepReplaced(location, left) : undefined;
  if (!wanted) (isFolder(left) ? rmdirSync : unlinkSync)(location);
  else {
    mkdirSync(locate(site.root, parentOf(path)), { recursive: true });
    if (left?.type === "file" && wanted.type === "file") replace(site, path, wanted);
    else if (!site.drafts?.has(path) || !tryDraft(site, site.drafts, path, wanted)) create(site, path, wanted);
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

/** One file takes the place of another, and keeps its attributes. */
function replace(site: Site, path: RawPath, wanted: Entry): void {
  if (site.drafts?.has(path) && tryDraft(site, site.drafts, path, wanted)) return;
  const beside = new Drafts(join(site.root, readable(parentOf(path))), site.root, [{ path, like: path }]);
  try {
    if (!tryDraft(site, beside, path, wanted)) throw new CounterfoilError("io_error", "left as it is: it is mounted");
  } finally {
    beside.clear();
  }
}

/** False if the draft lies on another file system than its file. */
function tryDraft({ root, belongings }: Site, drafts: Drafts, path: RawPath, wanted: Entry): boolean {
  const draft = drafts.require(path);
  chmodSync(draft, 0o600);
  copyBytes(contentPath(contentName(wanted)), draft, "w");
  restoreOwner(draft, path, belongings);
  restoreAttributes(draft, path, belongings);
  chmodSync(draft, wanted.mode);
  try {
    renameSync(draft, locate(root, path));
    return true;
  } catch (error) {
    if (errorCode(error) === "EXDEV") return false;
    throw error;
  }
}

/** `copyFileSync` would give `to` the owner of `from`, which is that of the first file that had these bytes. */
function copyBytes(from: string, to: string | Buffer, firstFlag: "w" | "wx"): void {
  const [reading, block] = [openSync(from, "r"), Buffer.allocUnsafe(BLOCK_BYTES)];
  try {
    for (let flag: string = firstFlag, length = -1; length !== 0; flag = "a") {
      length = readSync(reading, block);
      writeFileSync(to, block.subarray(0, length), { flag, mode: 0o600 });
    }
  } finally {
    closeSync(reading);
  }
}

/** Makes a file, a link or a folder under another name, so that it appears whole. */
function create({ root, belongings }: Site, path: RawPath, wanted: Entry): void {
  // The name is the same on every try, so the next one clears what an interrupted one left.
  const draft = locate(root, `${parentOf(path)}/.counterfoil-undo-${sha256Hex(path).slice(0, 16)}`);
  const clear = () => {
    const stats = lstatSync(draft, { throwIfNoEntry: false });
    if (stats) (stats.isDirectory() ? rmdirSync : unlinkSync)(draft);
  };
  const content = contentPath(contentName(wanted));
  try {
    clear();
    if (isFolder(wanted)) mkdirSync(draft, 0o700);
    else if (wanted.type === "symlink") symlinkSync(readFileSync(content), draft);
    else copyBytes(content, draft, "wx");
    restoreOwner(draft, path, belongings);
    restoreAttributes(draft, path, belongings);
    if (wanted.type !== "symlink") chmodSync(draft, wanted.mode);
    renameSync(draft, locate(root, path));
  } finally {
    clear();
  }
}
