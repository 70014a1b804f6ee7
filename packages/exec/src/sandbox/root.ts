// Lays out the root that a run sees. Nothing of the user's is in it for writing, unless the user said so.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { linkTarget, realLocation } from "@counterfoil/core/internal";
import { canOverlay, isWithin, mountOf, type Part, partsOfSystem, unixSockets } from "./mount-table.js";
import type { Sandbox, View, Writes } from "./sandbox.js";

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty"];
const DEVICE_LINKS = { fd: "", stdin: "/0", stdout: "/1", stderr: "/2" };
const AS_IT_IS: View = { stacks: new Map(), earlier: [], kept: new Map() };

/** A line of an fstab. */
type Line = [source: string, target: string, type: string, options: string];

function statsOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

let system: Part[] | undefined;

/** The same for every run of this process, so that what one run wrote fits the next. */
function systemParts(): Part[] {
  // A variable may name a cache or an environment of the user's, inside a folder that the user cannot write.
  const named = Object.values(process.env).flatMap((value) => (value && isAbsolute(value) ? value : []));
  const places = [homedir(), tmpdir(), "/tmp", "/var/tmp", ...named];
  system ??= partsOfSystem(places.filter((path) => statsOf(path)?.isDirectory()).map(realLocation));
  return system;
}

/** Makes `root` and the tables `fstab` and `sockets` in the sandbox's folder, and says where the run's writes will be. */
export function layOutRoot(sandbox: Sandbox): { writes: Writes; showsSockets: boolean } {
  const { folder, writable, guarded, hidden, view = AS_IT_IS, services = sandbox.network } = sandbox;
  const root = join(folder, "root");
  const overlays = new Overlays(folder, view);
  const lines: Line[] = [];
  const sockets: Line[] = [];
  const blank = (path: string) => lines.push(["/dev/null", path, "none", "bind"]);
  const show = (path: string) => lines.push([path, path, "none", ["bind,ro", ...(mountOf(path)?.flags ?? [])].join()]);

  // Most of /run is sockets.
  const parts = systemParts().filter(({ path, how }) => services || !isWithin("/run", path) || how === "link");
  mkdirSync(join(root, "run"), { recursive: true });
  for (const { path, how } of parts) {
    if (how === "socket" && !services) continue;
    if (how === "link") {
      mkdirSync(join(root, path, ".."), { recursive: true });
      const target = linkTarget(path);
      if (target) symlinkSync(target, root + path);
      continue;
    }
    const stats = statsOf(path);
    if (stats?.isDirectory()) mkdirSync(root + path, { recursive: true });
    else if (stats) writeFileSync(root + path, "");
    if (!stats || how === "folder" || view.stacks.has(path) || writable.includes(path)) continue;
    if (how === "socket" && !hidden.includes(path)) sockets.push([path, path, "none", "bind"]);
    else if (how !== "overlay") show(path);
    else if (!writable.some((open) => isWithin(open, path))) lines.push(overlays.over(path, [path]));
  }
  lines.push(...devices(root));

  for (const path of hidden) {
    const stats = statsOf(path);
    if (stats?.isDirectory()) lines.push(["hidden", path, "tmpfs", "mode=700"]);
    else if (stats) blank(path);
  }
  for (const path of writable.filter((each) => !view.stacks.has(each))) lines.push([path, path, "none", "rbind"]);
  for (const [path, stack] of view.stacks) lines.push(overlays.over(path, stack));
  for (const [path, { upper, below }] of view.kept) {
    // In a user namespace, `mount` cannot make a folder below one that belongs to another user or group.
    const real = realLocation(path);
    const [, over = "", type] = holderOf(lines, real) ?? [];
    const writes = type === "overlay" && overlays.writes.get(over);
    if (writes && !existsSync(real)) mkdirSync(join(writes, relative(over, real)), { recursive: true });
    lines.push(overlays.keeping(path, upper, below));
  }
  const covers = [...hidden, ...view.stacks.keys()];
  for (const path of guarded) if (covers.some((cover) => cover !== path && isWithin(cover, path))) show(path);

  // A socket cannot be reached through an overlay, and can through any other mount.
  for (const path of unixSockets()
    .filter((each) => statsOf(each)?.isSocket())
    .map(realLocation)) {
    const holder = holderOf(lines, path);
    if (services && holder?.[2] === "overlay" && !view.stacks.has(holder[1]))
      sockets.push([path, path, "none", "bind"]);
    if (!services && holder?.[2] === "none") blank(path);
  }

  const writeTable = (name: string, table: Line[]) => {
    const rows = table.map(([source, target, type, options]) => [source, root + target, type, options].map(escaped));
    writeFileSync(join(folder, name), rows.map((row) => `${row.join(" ")}\n`).join(""));
  };
  writeTable("fstab", [[root, "", "none", "bind"], ...lines.sort(byDepth).map(makingFolder)]);
  writeTable("sockets", sockets);
  return { writes: overlays.writes, showsSockets: sockets.length > 0 };
}

/** A folder must not be made in the place of a file or socket that has gone. */
const makingFolder = ([source, target, type, options]: Line): Line => [
  source,
  target,
  type,
  source === "/dev/null" ? options : `${options},X-mount.mkdir`,
];
const byDepth = (a: Line, b: Line) => a[1].length - b[1].length;
/** The innermost of these mounts that holds a path. */
const holderOf = (lines: Line[], path: string) =>
  lines
    .filter(([, target]) => isWithin(target, path))
    .sort(byDepth)
    .at(-1);
const escaped = (field: string) =>
  field.replace(/[\s\\#]/g, (mark) => (mark < "\x7f" ? `\\${mark.charCodeAt(0).toString(8).padStart(3, "0")}` : mark));

function devices(root: string): Line[] {
  mkdirSync(join(root, "dev"));
  const nodes = DEVICES.map((name) => `/dev/${name}`).filter(existsSync);
  for (const path of nodes) writeFileSync(root + path, "");
  for (const [name, end] of Object.entries(DEVICE_LINKS)) symlinkSync(`/proc/self/fd${end}`, join(root, "dev", name));
  symlinkSync("pts/ptmx", join(root, "dev/ptmx"));
  return [
    ...nodes.map((path): Line => [path, path, "none", "bind"]),
    ["terminals", "/dev/pts", "devpts", "newinstance,ptmxmode=0666"],
    ["shared", "/dev/shm", "tmpfs", "mode=1777"],
    ["processes", "/proc", "proc", "nosuid,nodev,noexec"],
    // Root could otherwise set the kernel's options.
    [join(root, "proc/sys"), "/proc/sys", "none", "bind,ro,nosuid,nodev,noexec"],
    ["/sys", "/sys", "none", "rbind"],
  ];
}

/** Each layer is named by a short link in the sandbox's folder, as a mount's options cannot hold every path. */
class Overlays {
  readonly writes = new Map<string, string>();
  readonly #folder: string;
  readonly #view: View;
  #names = 0;

  constructor(folder: string, view: View) {
    this.#folder = folder;
    this.#view = view;
  }

  over(path: string, stack: readonly string[]): Line {
    const upper = this.#newFolder();
    this.writes.set(path, upper);
    const earlier = this.#view.earlier.flatMap((writes) => writes.get(path) ?? []);
    // The kernel refuses a layer that lies inside another, as our own do in the folder that holds them.
    const holdsOurs = stack.some((layer) => isWithin(layer, upper));
    for (const layer of holdsOurs ? earlier.toReversed() : []) spawnSync("cp", ["-af", `${layer}/.`, upper]);
    chmodSync(upper, ((statsOf(stack.at(-1) ?? path)?.mode ?? 0) & 0o7777) | 0o700);
    return this.#line(path, upper, [this.#view.top?.get(path) ?? [], holdsOurs ? [] : earlier, stack].flat());
  }

  keeping(path: string, upper: string, below: readonly string[]): Line {
    mkdirSync(upper, { recursive: true });
    const lower = below.filter((folder) => existsSync(folder) && canOverlay(folder));
    return lower.length > 0 ? this.#line(path, upper, lower) : [upper, path, "none", "bind"];
  }

  #line(path: string, upper: string, lower: string[]): Line {
    const layers = `lowerdir=${lower.map(this.#link).join(":")},upperdir=${this.#link(upper)}`;
    // `volatile` spares a sync of the whole disk at the end.
    return ["layers", path, "overlay", `${layers},workdir=${this.#link(this.#newFolder())},userxattr,volatile`];
  }

  #newFolder(): string {
    const path = join(this.#folder, `${this.#names++}`);
    mkdirSync(path);
    return path;
  }

  readonly #link = (path: string): string => {
    if (join(path, "..") === this.#folder) return path.slice(this.#folder.length + 1);
    const name = `${this.#names++}`;
    symlinkSync(path, join(this.#folder, name));
    return name;
  };
}
