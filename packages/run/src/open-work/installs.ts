// What a package manager did to a folder of packages since some time, as its own records show.
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** How long after an install the project's own `postinstall` may still be patching packages. */
const POSTINSTALL_MS = 60_000;
/** How long after `pyvenv.cfg` the rest of a new environment is written. */
const NEW_ENVIRONMENT_MS = 1000;

export interface Install {
  /** Whether anything was installed or removed. */
  ran: boolean;
  wrote(path: string, time: number): boolean;
}

export const statsOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });
export const listed = (folder: string) =>
  statsOf(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];
export const latest = (paths: string[]) => paths.reduce((most, path) => Math.max(most, statsOf(path)?.ctimeMs ?? 0), 0);

const upFrom = (folder: string): string[] => [folder, ...(dirname(folder) === folder ? [] : upFrom(dirname(folder)))];

/** npm, pnpm and Yarn each end by writing a hidden file at the top of node_modules. Bun writes none. */
const NODE_RECORD = /\/\.(package-lock|modules|pnpm-workspace-state|yarn-)[^/]*$/;
/** The folder of the package that holds a path, such as `node_modules/@a/b`. */
const PACKAGE = /^.*\/node_modules\/(@[^/]+\/)?[^@./][^/]*/;

export function nodeInstall(modules: string, since: number): Install {
  const projects = upFrom(dirname(modules));
  const records = projects
    .flatMap((each) => listed(join(each, "node_modules")))
    .filter((path) => NODE_RECORD.test(path));
  const hasBunLock = (project: string) => ["bun.lock", "bun.lockb"].some((name) => existsSync(join(project, name)));
  const isBun = records.length === 0 && projects.some(hasBunLock);
  const endedAt = isBun ? Number.POSITIVE_INFINITY : latest(records);
  const manifest = join(dirname(modules), "package.json");
  const patches = !isBun && statsOf(manifest)?.isFile() && readFileSync(manifest, "utf8").includes('"postinstall"');
  const ran = isBun ? latest([modules]) > since : endedAt > since;
  return {
    ran,
    wrote(path, time) {
      const owner = PACKAGE.exec(path)?.[0];
      if (!owner || (ran && patches && time <= endedAt + POSTINSTALL_MS)) return true;
      // An install that changes nothing renews its record too, so the package itself must be new.
      return time <= endedAt && latest([join(owner, "package.json")]) > since;
    },
  };
}

/** Each installed distribution lists its files in a RECORD, which is written after them. */
export function pythonInstall(site: string, since: number): Install {
  const records = listed(site)
    .filter((path) => path.endsWith(".dist-info"))
    .map((folder) => join(folder, "RECORD"))
    .filter((record) => latest([record]) > since);
  const lines = records.flatMap((record) => readFileSync(record, "utf8").split("\n"));
  const written = new Set(lines.map((line) => join(site, line.replace(/,[^,]*,[^,]*$/, ""))));
  const madeAt = latest([join(site, "../../../pyvenv.cfg")]);
  const endedAt = Math.max(latest(records), madeAt + NEW_ENVIRONMENT_MS);
  return {
    ran: latest([site]) > since,
    wrote: (path, time) =>
      /\.(dist|egg)-info\b/.test(path) || ((written.has(path) || madeAt > since) && time <= endedAt),
  };
}
