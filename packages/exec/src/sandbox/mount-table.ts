// What this machine has mounted, and how each part of it can be shown to a run without being written.
import { accessSync, constants, type Dirent, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** An overlay can stand on these. */
const ORDINARY = /^(ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|tmpfs|overlay|nfs4?|9p|virtiofs)$/;
/** The kernel refuses a second mount of a folder that drops one of these. */
const LOCKED = /^(nosuid|nodev|noexec|noatime|nodiratime|relatime)$/;
/** The sandbox makes its own. */
const OWN = ["/dev", "/proc", "/sys"];
/** Each entry of a folder that holds a mount costs a mount of its own. */
const MAX_ENTRIES = 400;

interface Mount {
  path: string;
  type: string;
  flags: string[];
}

export interface Part {
  path: string;
  /** `folder`: made anew, since it holds another mount, and an overlay would not show that. */
  how: "folder" | "overlay" | "read-only" | "file" | "link" | "socket";
}

let mounts: Mount[] | undefined;

function mountTable(): Mount[] {
  mounts ??= readFileSync("/proc/self/mountinfo", "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => {
      const fields = line.split(" ");
      const path = (fields[4] ?? "").replace(/\\(\d{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
      const flags = (fields[5] ?? "").split(",").filter((flag) => LOCKED.test(flag));
      return { path, flags, type: fields[fields.indexOf("-", 6) + 1] ?? "" };
    });
  return mounts;
}

/** Both are real paths. */
export const isWithin = (folder: string, path: string) =>
  folder === "/" || path === folder || path.startsWith(`${folder}/`);

/** The last of the innermost mounts that hold a path. */
export function mountOf(path: string): Mount | undefined {
  return mountTable()
    .filter((mount) => isWithin(mount.path, path))
    .sort((a, b) => a.path.length - b.path.length)
    .at(-1);
}

const holdsMount = (folder: string) => mountTable().some(({ path }) => path !== folder && isWithin(folder, path));

export const canOverlay = (folder: string) => ORDINARY.test(mountOf(folder)?.type ?? "") && !holdsMount(folder);

/** Every part of the file system, outer ones first. What the user can write is overlaid, and so is each of `places`. */
export function partsOfSystem(places: readonly string[]): Part[] {
  const parts = partsOf("/", places);
  for (const place of places.toSorted()) {
    const outer = parts.findLast(({ path }) => isWithin(path, place));
    if (outer?.how === "read-only" && isOverlaid(place)) parts.push({ path: place, how: "overlay" });
  }
  return parts;
}

function partsOf(folder: string, places: readonly string[]): Part[] {
  if (!holdsMount(folder)) return [{ path: folder, how: isOverlaid(folder) ? "overlay" : "read-only" }];
  const isNeeded = ({ name }: Dirent) => places.some((place) => isWithin(join(folder, name), place));
  const entries = entriesOf(folder).filter((entry, at) => at < MAX_ENTRIES || isNeeded(entry));
  const inner = entries.flatMap((entry): Part | Part[] => {
    const path = join(folder, entry.name);
    if (OWN.includes(path) || /^(autofs|nsfs|fuse\.(portal|gvfs\S*))$/.test(mountOf(path)?.type ?? "")) return [];
    if (entry.isDirectory()) return partsOf(path, places);
    if (entry.isSymbolicLink()) return { path, how: "link" };
    return entry.isSocket() || entry.isFile() ? { path, how: entry.isFile() ? "file" : "socket" } : [];
  });
  return [{ path: folder, how: "folder" }, ...inner];
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function isOverlaid(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return canOverlay(folder);
  } catch {
    return false;
  }
}

/** The paths at which a server listens. */
export function unixSockets(): string[] {
  return [...new Set(readFileSync("/proc/net/unix", "utf8").match(/(?<= \d+ )\/.*/g))];
}
