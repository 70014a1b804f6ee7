// Where no overlay can be had, the tests run in a copy, and whatever names the user's folder is pointed at that.
import { cpSync, existsSync, mkdirSync, readFileSync, type Stats, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve } from "node:path";
import { realLocation, relativeInside, removeFolder } from "@counterfoil/core/internal";
import type { Writes } from "@counterfoil/exec/internal";
import { fromBytes, toBytes } from "../trees/git.js";
import type { Store } from "../trees/store.js";
import { keptFolder } from "./build-caches.js";
import { holdsPackages, namesIn, type Origin, pathOf, statsOf } from "./disk.js";
import { replaceFolder } from "./environment.js";
import type { Ground } from "./layer.js";
import { Mirror } from "./mirror.js";
import { type Extras, type Footing, Workspace, writeReplacement } from "./workspace.js";
import { IS_YARN_MAP, movedYarnMap } from "./yarn-map.js";

/** Anything else that is ignored and larger than this is data or a cache, and is not copied. */
const MAX_IGNORED_BYTES = 200 * 2 ** 20;
/** In a Python environment, these hold its own path or the project's. */
const NAMES_PATHS = /(^|\/)(bin\/[^/]+|site-packages\/([^/]+\.(pth|egg-link)|__editable__[^/]+))$/;
const MAX_SCRIPT_BYTES = 65_536;

export class CopiedWorkspace extends Workspace {
  readonly root: string;
  readonly #mirror: Mirror;
  /** An active Python environment that lies outside the project. An install would otherwise land in it. */
  readonly #environment: { source: string; mirror: Mirror } | undefined;
  readonly #isGuarded: boolean;
  readonly #oversized = new Map<string, boolean>();
  #setup: string | undefined;
  #replaced = new Map<string, Buffer>();

  /** Nothing is lent by a link unless `isGuarded` says that a write through it would be refused. */
  constructor(
    folder: string,
    store: Store,
    origin: Origin,
    isGuarded: boolean,
    activeEnv: string | undefined,
    root = join(folder, "tree", basename(origin.root) || "root"),
  ) {
    super(folder, store, origin);
    this.root = root;
    this.#mirror = new Mirror(this.root);
    this.#isGuarded = isGuarded;
    if (activeEnv && existsSync(activeEnv) && relativeInside(origin.root, activeEnv) === undefined)
      this.#environment = { source: activeEnv, mirror: new Mirror(join(folder, "environment")) };
  }

  protected show(hasChanged: boolean, ground: Ground, setup: string | undefined): boolean {
    for (const [path, bytes] of this.#replaced) {
      if (statsOf(path)?.isFile()) writeFileSync(path, bytes);
      this.#mirror.remark(toBytes(relative(this.root, path)));
    }
    this.#replaced = new Map();
    const mirrors = [this.#mirror, this.#environment?.mirror ?? []].flat();
    if (!hasChanged && setup && setup === this.#setup && mirrors.every((each) => each.returnToMark())) return true;
    this.#setup = undefined;
    const ignored = new Set(ground.disk.ignored);
    const environments = this.origin.virtualEnvs.map(toBytes);
    this.#mirror.update([this.layer.files, this.origin.root], {
      treat: (name, stats) => {
        if (name === ".git" || this.layer.removed.has(name)) return undefined;
        const isPackages = holdsPackages(this.origin, name);
        if (stats.isSymbolicLink() && isPackages && this.#leadsOut(name)) return "follow";
        if (!ignored.has(name) || isPackages || !this.#isOversized(name, stats)) return "copy";
        return this.#isGuarded ? "link" : undefined;
      },
      target: (name, target) => this.#linkTarget(name, target),
      adjust: (name) => {
        if (IS_YARN_MAP.test(name)) this.#moveYarnMap(name);
        else if (environments.some((each) => name.startsWith(`${each}/`))) this.#relocate(this.root, name);
      },
    });
    const { source, mirror } = this.#environment ?? {};
    if (source && mirror) mirror.update([source], { adjust: (name) => this.#relocate(mirror.folder, name) });
    mkdirSync(this.dir, { recursive: true });
    cpSync(this.layer.git, join(this.root, ".git"), { recursive: true });
    this.readyAt = Date.now() + 1;
    return false;
  }

  /** Notes that this setup command has run here, so that the next run of the same tree need not repeat it. */
  keepSetup(setup: string): void {
    this.#setup = setup;
    this.#mirror.mark();
    this.#environment?.mirror.mark();
  }

  footing({ files = {}, caches = [] }: Extras): Footing {
    for (const [name, bytes] of Object.entries(files)) {
      const path = join(this.dir, name);
      if (statsOf(path)?.isFile()) this.#replaced.set(path, readFileSync(path));
      else removeFolder(path);
      writeReplacement(path, bytes);
    }
    const own = join(this.folder, "caches");
    mkdirSync(own, { recursive: true });
    const placed = caches.map(({ name, path, variable, isShared }) => {
      const folder = isShared ? keptFolder(name) : join(own, name);
      mkdirSync(folder, { recursive: true });
      if (relativeInside(this.root, path)) {
        removeFolder(path);
        symlinkSync(folder, path);
      }
      return [variable, folder] as const;
    });
    // The home folder cannot be written, and these installers fail without a cache.
    const installers = { npm_config_cache: join(own, "npm"), UV_CACHE_DIR: join(own, "uv") };
    const copies = [dirname(this.root), this.#environment?.mirror.folder ?? []].flat();
    return {
      writable: [...copies, this.scratch, own, ...placed.map(([, folder]) => folder)],
      guarded: [this.origin.root, ...(this.origin.isBlind ? [] : [this.store.objects, ...this.store.lentObjects])],
      env: { ...(this.#isGuarded && installers), ...Object.fromEntries(placed) },
    };
  }

  redirect(text: string): string {
    // The workspace may itself lie inside the project.
    const parts = text.split(this.folder).map((part) => replaceFolder(part, this.origin.root, this.root));
    const { source, mirror } = this.#environment ?? {};
    const moved = parts.join(this.folder);
    return source && mirror ? replaceFolder(moved, source, mirror.folder) : moved;
  }

  places({ caches = [] }: Extras): Writes {
    return new Map([["/", "/"], ...caches.map(({ path }) => [path, realLocation(path)] as const)]);
  }

  #leadsOut(name: string): boolean {
    const real = realLocation(join(this.origin.root, fromBytes(name)));
    return relativeInside(this.origin.root, real) === undefined && existsSync(real) && statSync(real).isDirectory();
  }

  #isOversized(name: string, stats: Stats): boolean {
    let room = MAX_IGNORED_BYTES;
    const overflows = (each: string, own = statsOf(pathOf(this.origin.root, each))): boolean => {
      room -= own?.size ?? 0;
      return (
        room < 0 || (own?.isDirectory() === true && namesIn(this.origin.root, each).some((inner) => overflows(inner)))
      );
    };
    if (!this.#oversized.has(name)) this.#oversized.set(name, overflows(name, stats));
    return this.#oversized.get(name) === true;
  }

  #linkTarget(name: string, target: Buffer): string | Buffer {
    const text = target.toString();
    if (text.startsWith("/")) return this.redirect(text);
    const leavesProject = posix.join(posix.dirname(name), text).startsWith("../");
    return leavesProject ? resolve(this.origin.root, fromBytes(posix.dirname(name)), text) : target;
  }

  #moveYarnMap(name: string): void {
    const path = pathOf(this.root, name);
    writeFileSync(path, movedYarnMap(readFileSync(path, "utf8"), fromBytes(name), this.origin.root, this.root));
  }

  #relocate(top: string, name: string): void {
    const path = pathOf(top, name);
    if (!NAMES_PATHS.test(name) || statSync(path).size > MAX_SCRIPT_BYTES) return;
    const text = readFileSync(path, "utf8");
    const moved = this.redirect(text);
    if (moved !== text && !text.includes("\0")) writeFileSync(path, moved);
  }
}
