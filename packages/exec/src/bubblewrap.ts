import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { relativeInside, UsageError } from "@counterfoil/core/internal";
import type { Confinement } from "./confinement.js";
import { requireHelper } from "./programs.js";

const ENV = "/usr/bin/env";
const STOP_SIGNALS = "INT,QUIT,TERM,HUP";
/** A fresh folder, since a name that a tool reuses in /tmp may be there already, read-only. */
const PRIVATE_TEMP = "/tmp/counterfoil-private";
/** Each costs a mount, and bubblewrap's time grows with their square. */
const RECENT_TEMP_ENTRIES = 16;
/** The workspaces of other runs, which may hold a task's hidden tests or its fix. */
export const OTHER_WORK = /^counterfoil-(trial|task|attempts)-/;

function isolation(network: boolean): string[] {
  const mounts = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"];
  const namespaces = ["--unshare-pid", "--unshare-ipc", ...(network ? [] : ["--unshare-net"])];
  // With its capabilities, root could simply mount everything writable again.
  return [...mounts, ...namespaces, "--die-with-parent", "--cap-drop", "ALL"];
}

export function requireBubblewrap(network: boolean): string {
  return requireHelper({
    program: "bwrap",
    flag: "--confine",
    debianPackage: "bubblewrap",
    trial: [...isolation(network), ENV, `--default-signal=${STOP_SIGNALS}`],
    remedy: "allow user namespaces (a container's profile, or AppArmor on Ubuntu, may forbid them)",
  });
}

/**
 * The programs, each with its arguments, that in turn lead to a confined command. bubblewrap would die of a signal
 * that is meant for the command and take it along, so it is made deaf, and the command is given its hearing back.
 */
export function bubblewrapWrappers(
  confinement: Confinement,
  cwd: string,
  mentioned: string,
  flags: string[] = [],
): string[][] {
  const { network } = confinement;
  const start = ["--dir", PRIVATE_TEMP, "--setenv", "TMPDIR", PRIVATE_TEMP, "--chdir", cwd];
  return [
    [ENV, `--ignore-signal=${STOP_SIGNALS}`],
    [
      requireBubblewrap(network),
      ...isolation(network),
      ...mounts(confinement, `${cwd} ${mentioned}`),
      ...start,
      ...flags,
    ],
    [ENV, `--default-signal=${STOP_SIGNALS}`],
    // env would take a program with "=" in its name for a variable.
    ["/bin/sh", "-c", 'exec "$0" "$@"'],
  ];
}

function mounts({ writable, readOnly, ...confinement }: Confinement, mentioned: string): string[] {
  // The folder of another check may go at any moment, so each is looked at once.
  const found = confinement.hidden.map((path) => ({ path, stats: statSync(path, { throwIfNoEntry: false }) }));
  const hidden = found.filter(({ stats }) => stats).map(({ path }) => path);
  const hiddenFolders = found.filter(({ stats }) => stats?.isDirectory()).map(({ path }) => path);
  const guarded = [...readOnly, ...hidden];
  const clash = writable.find((path) => guarded.includes(path));
  if (clash) throw new UsageError("usage", `${clash} must be both writable and out of reach; keep receipts elsewhere`);
  const byPath = new Map<string, string[]>();
  const mount = (paths: string[], how: (path: string) => string[]) => {
    for (const path of paths) byPath.set(path, [...how(path), path]);
  };
  mount(visibleInTemp([...writable, ...guarded, mentioned].join("\n")), (path) => ["--ro-bind-try", path]);
  mount([...writable, ...guarded.flatMap((path) => foldersLeadingTo(path, writable))], (path) => ["--bind", path]);
  mount(readOnly, (path) => ["--ro-bind", path]);
  mount(hidden, (path) => (hiddenFolders.includes(path) ? ["--tmpfs"] : ["--ro-bind", "/dev/null"]));
  const outermostFirst = [...byPath].sort(([a], [b]) => a.length - b.length).flatMap(([, args]) => args);
  // A writable "/" would cover the private /dev and /proc.
  const again = byPath.has("/") ? ["--dev", "/dev", "--proc", "/proc"] : [];
  return [...outermostFirst, ...again, ...hiddenFolders.flatMap((path) => ["--remount-ro", path])];
}

/** A mount point cannot be renamed, so these keep a guarded path from being moved aside with its parent. */
function foldersLeadingTo(path: string, writable: string[]): string[] {
  const parent = dirname(path);
  const isWithin = writable.some((folder) => relativeInside(folder, parent));
  return isWithin ? [parent, ...foldersLeadingTo(parent, writable)] : [];
}

/** /tmp is private, but what the command is told of there, and what is newest, stays visible. */
function visibleInTemp(mentioned: string): string[] {
  if (realpathSync("/tmp") !== "/tmp") return [];
  const entries = readdirSync("/tmp").flatMap((name) => {
    const path = `/tmp/${name}`;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isOurs = (stats?.uid === process.getuid?.() && !OTHER_WORK.test(name)) || mentioned.includes(path);
    return isOurs && path !== PRIVATE_TEMP && (stats?.isDirectory() || stats?.isFile()) ? [{ path, stats }] : [];
  });
  return entries
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .filter(({ path }, rank) => rank < RECENT_TEMP_ENTRIES || mentioned.includes(path))
    .map(({ path }) => path);
}
