// Installed packages are too many to hash in every turn. But an edit leaves a time on the file, and an install leaves
// a later one on the installer's own records, so the two can be told apart without a baseline.
import { execFile } from "node:child_process";
import { existsSync, type Stats } from "node:fs";
import { basename, join, relative } from "node:path";
import { type Finding, groupBy } from "@counterfoil/core/internal";
import { type Snapshot, skippedFolders } from "@counterfoil/snapshot/internal";
import { latest, listed, nodeInstall, pythonInstall, statsOf } from "./installs.js";

const MAX_NAMED = 5;
/** Tools write to these as they run or build. */
const CACHES = ["__pycache__", ".cache", ".vite*", ".bin", ".tmp", ".prisma", ".astro", ".mf", "*.tsbuildinfo"];

/** Installers set the mode of programs, and link other projects to the same files. Both move only the ctime. */
const writtenAt = ({ mtimeMs, ctimeMs, nlink, mode }: Stats) => (nlink > 1 || mode & 0o100 ? mtimeMs : ctimeMs);

function packageFolders(snapshot: Snapshot): string[] {
  const { root } = snapshot;
  const skipped = skippedFolders(snapshot).map((path) => join(root, path));
  const environments = [...skipped, ...listed(root), process.env.VIRTUAL_ENV ?? root]
    .filter((folder) => existsSync(join(folder, "pyvenv.cfg")))
    .flatMap((folder) => listed(join(folder, "lib")).map((python) => join(python, "site-packages")));
  const modules = [...skipped, join(root, "node_modules")].filter((folder) => basename(folder) === "node_modules");
  return [...new Set([...modules, ...environments])].filter((folder) => existsSync(folder));
}

/** By `find`, which walks twice as fast as Node can, and beside the snapshot. */
function touchedSince(mark: string, folders: string[]): Promise<string[]> {
  const caches = CACHES.flatMap((name) => ["-o", "-name", name]).slice(1);
  const args = ["-H", ...folders, "-mindepth", "1", "(", ...caches, ")", "-prune", "-o", "-cnewer", mark, "-print0"];
  return new Promise((resolve) =>
    execFile("find", args, { maxBuffer: 2 ** 30 }, (_, found) => resolve(found.split("\0").slice(0, -1))),
  );
}

/** The files of installed packages that were written or removed by hand, since the file `mark` was written. */
export async function packageEdits(snapshot: Snapshot, mark: string): Promise<string[]> {
  const folders = packageFolders(snapshot);
  const since = statsOf(mark)?.mtimeMs;
  if (folders.length === 0 || since === undefined) return [];
  const touched = await touchedSince(mark, folders);
  const byFolder = groupBy(touched, (path) => folders.findLast((folder) => path.startsWith(`${folder}/`)) ?? "");
  const edited = [...byFolder].flatMap(([folder, paths]) => {
    const install = (basename(folder) === "node_modules" ? nodeInstall : pythonInstall)(folder, since);
    return paths.filter((path) => {
      const stats = statsOf(path);
      if (!stats || stats.isSymbolicLink() || writtenAt(stats) <= since) return false;
      // A folder whose time moved though nothing in it is new has lost a file.
      if (stats.isDirectory() && (install.ran || latest(listed(path)) > since)) return false;
      return !install.wrote(path, writtenAt(stats));
    });
  });
  return edited.map((path) => relative(snapshot.root, path)).sort();
}

export function packageFindings(paths: string[]): Finding[] {
  const [path] = paths;
  if (path === undefined) return [];
  const named = [
    ...paths.slice(0, MAX_NAMED),
    ...(paths.length > MAX_NAMED ? [`and ${paths.length - MAX_NAMED} more`] : []),
  ];
  const message = `installed packages were changed, and not by an installer: ${named.join(", ")}. No commit will hold that, so tests that pass here may fail elsewhere`;
  return [{ code: "packages_edited", severity: "warning", path, message }];
}
