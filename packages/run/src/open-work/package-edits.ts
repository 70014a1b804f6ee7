// Installed packages are too many to hash in every turn. But an edit leaves a time on the file, and an install leaves
// a later one on the installer's own records, so the two can be told apart without a baseline.
import { execFile } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type Finding, groupBy } from "@counterfoil/core";
import { type Snapshot, skippedFolders } from "@counterfoil/snapshot";

const MAX_NAMED = 5;
/** Tools write to these as they run or build. */
const CACHES = ["__pycache__", ".cache", ".vite*", ".bin", ".tmp", ".prisma", ".astro", ".mf", "*.tsbuildinfo"];
/** How long after an install the project's own `postinstall` may still be patching packages. */
const POSTINSTALL_MS = 60_000;

const statsOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });
const listed = (folder: string) => (statsOf(folder)?.isDirectory() ? readdirSync(folder) : []);
const latest = (paths: string[]) => paths.reduce((most, path) => Math.max(most, statsOf(path)?.ctimeMs ?? 0), 0);

/** Installers set the mode of programs, and link other projects to the same files. Both move only the ctime. */
const writtenAt = ({ mtimeMs, ctimeMs, nlink, mode }: Stats) => (nlink > 1 || mode & 0o100 ? mtimeMs : ctimeMs);

function packageFolders(snapshot: Snapshot): string[] {
  const { root } = snapshot;
  const skipped = skippedFolders(snapshot).map((path) => join(root, path));
  const environments = [...skipped, ...listed(root).map((name) => join(root, name)), process.env.VIRTUAL_ENV ?? root]
    .filter((folder) => existsSync(join(folder, "pyvenv.cfg")))
    .flatMap((folder) => listed(join(folder, "lib")).map((python) => join(folder, "lib", python, "site-packages")));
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

/** Tells whether an install that came after `since` wrote a path of this node_modules. */
function nodeInstaller(folder: string, since: number): (path: string, time: number) => boolean {
  const upward = (each: string): string[] => [each, ...(dirname(each) === each ? [] : upward(dirname(each)))];
  const projects = upward(dirname(folder));
  // npm, pnpm and Yarn each end by writing a hidden file at the top of node_modules. Bun writes none.
  const records = projects.flatMap((project) =>
    listed(join(project, "node_modules"))
      .filter((name) => /^\.(package-lock|modules|pnpm-workspace-state|yarn-)/.test(name))
      .map((name) => join(project, "node_modules", name)),
  );
  const isBun = projects.some((project) => ["bun.lock", "bun.lockb"].some((name) => existsSync(join(project, name))));
  const manifest = join(dirname(folder), "package.json");
  const patches = statsOf(manifest)?.isFile() && readFileSync(manifest, "utf8").includes('"postinstall"');
  const endedAt = latest(records);
  return (path, time) => {
    const owner = /^.*\/node_modules\/(@[^/]+\/)?[^@./][^/]*/.exec(path)?.[0];
    if (!owner) return true;
    // An install that changes nothing renews its record too, so the package itself must be new.
    const isFresh = latest([join(owner, "package.json")]) > since;
    if (isBun && records.length === 0) return isFresh;
    return endedAt > since && (patches ? time <= endedAt + POSTINSTALL_MS : isFresh && time <= endedAt);
  };
}

/** Each installed distribution lists its files in a RECORD, which is written after them. */
function pythonInstaller(site: string, since: number): (path: string, time: number) => boolean {
  const records = listed(site)
    .map((name) => join(site, name, "RECORD"))
    .filter((record) => record.includes(".dist-info/") && latest([record]) > since);
  const lines = records.flatMap((record) => readFileSync(record, "utf8").split("\n"));
  const written = new Set(lines.map((line) => join(site, line.replace(/,[^,]*,[^,]*$/, ""))));
  const madeAt = latest([join(site, "../../../pyvenv.cfg")]);
  const endedAt = Math.max(latest(records), madeAt + 1000);
  return (path, time) => /\.(dist|egg)-info\b/.test(path) || ((written.has(path) || madeAt > since) && time <= endedAt);
}

/** The files of installed packages that were written or removed by hand, since the file `mark` was written. */
export async function packageEdits(snapshot: Snapshot, mark: string): Promise<string[]> {
  const folders = packageFolders(snapshot);
  const since = statsOf(mark)?.mtimeMs;
  if (folders.length === 0 || since === undefined) return [];
  const touched = await touchedSince(mark, folders);
  const byFolder = groupBy(touched, (path) => folders.findLast((folder) => path.startsWith(`${folder}/`)) ?? "");
  const parents = new Set(touched.map(dirname));
  return [...byFolder]
    .flatMap(([folder, paths]) => {
      const isInstalled = (basename(folder) === "node_modules" ? nodeInstaller : pythonInstaller)(folder, since);
      return paths.filter((path) => {
        const stats = statsOf(path);
        if (!stats || stats.isSymbolicLink() || writtenAt(stats) <= since) return false;
        // A folder whose time moved though nothing in it is new has lost a file, unless an installer or a cache did that.
        const lostFile = () => !parents.has(path) && latest(listed(path).map((name) => join(path, name))) <= since;
        if (stats.isDirectory() && (basename(path) === "node_modules" || !lostFile() || hasInstalled(folder, since)))
          return false;
        return !isInstalled(path, writtenAt(stats));
      });
    })
    .map((path) => relative(snapshot.root, path))
    .sort();
}

/** Adding or removing a package changes the folder that holds them all. */
const hasInstalled = (folder: string, since: number) => basename(folder) !== "node_modules" && latest([folder]) > since;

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
