import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { errorCode } from "@counterfoil/core/internal";
import { readStart } from "./content.js";
import type { Folder, Snapshot, Unseen } from "./model.js";
import { baseName, childPath, nameFromBytes, onDisk, publicPath, sortByBytes } from "./names.js";
import { NO_RULES, rulesWithin, type SourceRules, withIgnoreFile } from "./source-rules.js";
import { hadSettled } from "./trust.js";
import { expectRows } from "./workers.js";

const SKIPPED_NAMES = ["node_modules", ".venv"];
const CACHE_SIGNATURE = "Signature: 8a477f597d28d172789f06886806bc55";
/** Git's own limit. */
const MAX_IGNORE_FILE_BYTES = 100 * 1024 * 1024;
/** What we keep in a receipts folder. Used only when that is the watched folder itself. */
const OUR_FILES = /^(\d{8}T\d{6}Z-[0-9a-f]{8}\..+|ledger\.jsonl|\.lock(\.\w+)*|\.pending(\.\w+)*)$/;

export interface WalkOptions {
  watch: readonly string[];
  /** Reasons by relative path. */
  skip: Map<string, string>;
  previous: Snapshot | undefined;
  /** Leaves out the folders that are no part of the source. */
  sourceOnly: boolean;
}

export interface Walk {
  folders: Map<string, Folder>;
  rules: Map<string, SourceRules>;
  skipped: Unseen[];
  rows: number;
}

type Listing = Pick<Folder, "names" | "subfolders" | "count" | "readable">;

/** Finds every folder and the names in it. Files are not looked at yet. */
export function walk(root: string, options: WalkOptions): Walk {
  const found: Walk = { folders: new Map(), rules: new Map(), skipped: [], rows: 0 };
  const waiting: { path: string; outer: SourceRules | undefined }[] = [{ path: "", outer: NO_RULES }];
  // Under `--out receipts/BRANCH`, other branches' receipts are watched, but a merge of them is no change of source.
  const isPerBranch = [...options.skip].some(
    ([path, why]) => why === "receipts_folder" && path.startsWith("receipts/"),
  );
  const noSource = isPerBranch ? "receipts" : undefined;
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { path, outer } = next;
    const location = path === "" ? root : `${root}/${path}`;
    const folder = readFolder(path, location, found.rows, options);
    if (!folder) continue;
    folder.hasCacheTag = path !== "" && String(readMarker(folder, location, "CACHEDIR.TAG", 43)) === CACHE_SIGNATURE;
    const ignoreFile = outer && readMarker(folder, location, ".gitignore", MAX_IGNORE_FILE_BYTES);
    const rules = folder.hasCacheTag ? undefined : ignoreFile ? withIgnoreFile(outer, path, ignoreFile) : outer;
    if (rules) found.rules.set(path, rules);
    else if (options.sourceOnly) continue;

    folder.sourceKey = rules?.key ?? null;
    found.folders.set(path, folder);
    found.rows += folder.count;
    expectRows(found.rows);
    if (hidesGitInternals(path, options)) found.skipped.push({ ...publicPath(path), reason: "git_internals" });
    for (const name of folder.subfolders) {
      const inner = childPath(path, name);
      const isSkipped = SKIPPED_NAMES.includes(name) && !options.watch.includes(name);
      const reason = options.skip.get(inner) ?? (isSkipped ? "skipped_folder" : undefined);
      if (reason) found.skipped.push({ ...publicPath(inner), reason });
      else waiting.push({ path: inner, outer: rules && inner !== noSource ? rulesWithin(rules, inner) : undefined });
    }
  }
  return found;
}

const hidesGitInternals = (path: string, { watch }: WalkOptions) =>
  baseName(path) === ".git" && !watch.includes(".git");

/** Undefined if the folder has gone since its parent was listed. */
function readFolder(path: string, location: string, first: number, options: WalkOptions): Folder | undefined {
  let stats: Stats | undefined;
  let listing: Listing = { names: "", subfolders: [], count: 0, readable: false };
  try {
    stats = lstatSync(onDisk(location));
    if (stats.isDirectory())
      listing = unchangedListing(path, stats, options) ?? list(location, filterFor(path, options));
  } catch (error) {
    const code = errorCode(error);
    if (code === "EMFILE" || code === "ENFILE" || code === "ENOMEM") throw error;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
  }
  // A filtered list gets no stamp, so that it is never taken for the whole one.
  const stamp: Folder["stamp"] =
    stats && !(listing.readable && filterFor(path, options)) ? [stats.mtimeMs, stats.ctimeMs, stats.ino] : [0, 0, 0];
  const { names, subfolders, count, readable } = listing;
  const mode = stats?.mode ?? 0;
  return {
    path,
    mode,
    stamp,
    readable,
    names,
    subfolders,
    first,
    count,
    hasCacheTag: false,
    sourceKey: null,
    sourceDigest: null,
  };
}

function filterFor(path: string, options: WalkOptions): ((name: string) => boolean) | undefined {
  if (hidesGitInternals(path, options)) return (name) => name === "hooks" || name === "config";
  return path === "" && options.skip.has("") ? (name) => !OUR_FILES.test(name) : undefined;
}

function unchangedListing(path: string, now: Stats, options: WalkOptions): Listing | undefined {
  const { previous } = options;
  const earlier = previous?.folders.get(path);
  if (!previous || !earlier?.readable || filterFor(path, options)) return undefined;
  const [mtimeMs, ctimeMs, inode] = earlier.stamp;
  const unmoved = mtimeMs === now.mtimeMs && ctimeMs === now.ctimeMs && inode === now.ino;
  return unmoved && hadSettled(ctimeMs, previous.takenAtMs) ? earlier : undefined;
}

function list(
  location: string,
  keep: ((name: string) => boolean) | undefined,
  encoding: "utf8" | "buffer" = "utf8",
): Listing {
  const options = { withFileTypes: true, encoding } as { withFileTypes: true };
  const entries: Dirent<string | Buffer>[] = readdirSync(onDisk(location), options);
  const files: string[] = [];
  const subfolders: string[] = [];
  for (const entry of entries) {
    const name = typeof entry.name === "string" ? entry.name : nameFromBytes(entry.name);
    if (!keep || keep(name)) (entry.isDirectory() ? subfolders : files).push(name);
  }
  const names = files.join("/");
  if (encoding === "buffer")
    return { names: sortByBytes(files, String).join("/"), subfolders, count: files.length, readable: true };
  // UTF-16 sorts as UTF-8 does unless a name has one of these characters. One search covers all the names.
  if (/[\ud800-\uffff]/.test(names + subfolders.join(""))) return list(location, keep, "buffer");
  const isSorted = files.every((name, index) => index === 0 || (files[index - 1] ?? "") < name);
  return { names: isSorted ? names : files.sort().join("/"), subfolders, count: files.length, readable: true };
}

/** The start of a regular file that tells how its folder is to be treated. */
function readMarker({ names }: Folder, location: string, name: string, maxBytes: number): Buffer | undefined {
  if (!names.includes(name)) return undefined;
  const path = onDisk(`${location}/${name}`);
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? readStart(path, stats.size, maxBytes) : undefined;
  } catch {
    return undefined;
  }
}
