import { relative } from "node:path";
import { realLocation } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import { readEntry } from "./entries.js";
import type { Snapshot } from "./model.js";
import { nameFromBytes, onDisk, parentPath, publicPath } from "./names.js";
import { NEVER_SOURCE } from "./source-rules.js";

/** A file that git tracks though a `.gitignore` names it. It is source, and the tree digest leaves it out. */
export interface TrackedIgnored {
  path: string;
  path_base64?: string;
  /** `KIND DIGEST`, as in a record of the tree digest, or null if nothing that could be read stood there. */
  content: string | null;
}

/** Without a `.gitignore`, the tree digest leaves no tracked file out, and git need not be asked. */
export function hasIgnoreRules({ folders }: Snapshot): boolean {
  return [...folders.values()].some(({ sourceKey }) => sourceKey);
}

/** Undefined where `dir` is in no repository, or git is missing. */
export async function listTrackedIgnored(dir: string, receiptsFolder?: string): Promise<TrackedIgnored[] | undefined> {
  const args = ["ls-files", "-z", "--cached", "--ignored", "--deduplicate", "--exclude-per-directory=.gitignore"];
  const listed = await new Git(dir).attempt(args).catch(() => undefined);
  if (!listed?.ok) return undefined;
  const root = realLocation(dir);
  const ours = receiptsFolder === undefined ? undefined : relative(root, realLocation(receiptsFolder));
  const skipped = ours?.startsWith("receipts/") ? "receipts" : ours;
  return listed.stdout
    .split("\0")
    .slice(0, -1)
    .map((bytes) => nameFromBytes(Buffer.from(bytes, "latin1")))
    .filter((path) => !path.split("/").some((name) => NEVER_SOURCE.has(name)))
    .filter((path) => skipped === undefined || !path.startsWith(`${skipped}/`))
    .map((path) => ({ ...publicPath(path), content: contentOf(root, path) }));
}

/** The first such file that is no longer as recorded, or that has been added since. */
export async function movedTrackedIgnored(
  dir: string,
  recorded: readonly TrackedIgnored[],
  receiptsFolder?: string,
): Promise<string | undefined> {
  const root = realLocation(dir);
  const exact = ({ path, path_base64 }: TrackedIgnored) =>
    path_base64 === undefined ? path : nameFromBytes(Buffer.from(path_base64, "base64"));
  const moved = recorded.find((file) => contentOf(root, exact(file)) !== file.content);
  if (moved) return moved.path;
  const known = new Set(recorded.map(exact));
  const present = await listTrackedIgnored(dir, receiptsFolder);
  return present?.find((file) => file.content !== null && !known.has(exact(file)))?.path;
}

/** A receipt may name any path, so one that leads out of `root` is not read. */
function contentOf(root: string, path: string): string | null {
  try {
    const folder = parentPath(`${root}/${path}`);
    const entry = realLocation(folder) === folder ? readEntry(onDisk(`${root}/${path}`)) : undefined;
    if (!entry?.digest) return null;
    const kind = entry.type === "symlink" ? "link" : Number.parseInt(entry.mode, 8) & 0o100 ? "exec" : "file";
    return `${kind} ${entry.digest}`;
  } catch {
    return null;
  }
}
