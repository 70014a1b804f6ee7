// The tests see the user's ignored files, so an old build or an installed copy could run in place of the tree's code.
import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { isCompiling } from "@counterfoil/runners/internal";
import { nameOf } from "@counterfoil/syntax";
import { type ChangedFile, isProduct } from "../reading/change.js";
import type { StandIn, Tested } from "./evidence.js";

const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
const COMPILED = /\.(c|cc|cpp|cxx|h|hpp|go|rs|java|kt|scala|pyx|zig|swift|cs)$/;
const INSTALLED = /(^|\/)(node_modules|(site|dist)-packages|\.?venv|\.yarn)(\/|$)|\.pnp\.[^/]*$/;
const MAX_SEARCHED = 5000;

const stemOf = (path: string) => basename(path).replace(/\.[^.]*$/, "");
const isSameLanguage = (one: string, other: string) =>
  SCRIPT.test(one) ? SCRIPT.test(other) : extname(one) === ".py" && extname(other) === ".py";

export async function findStandIns(tested: Tested): Promise<StandIn[]> {
  const { source, head, runs, text, isTest } = tested;
  if (runs.head.problem) return [];
  // Where the head is a commit, the user's build may be of other code than that.
  const drifted = await source.changes(await source.diskTree(), head);
  const paths = [...new Set([...tested.changes, ...drifted].filter(({ newMode }) => newMode).map(({ path }) => path))];
  const changed = paths.filter((path) => isTest(path) || isProduct({ path, isTest: false }));
  const tracked = new Set((await source.list(head)).map(({ path }) => path));
  const loaded = runs.head.loaded ?? [];
  const own = loaded.map(({ path }) => path).filter((path) => tracked.has(path));
  const others = loaded.filter(({ path }) => !tracked.has(path));
  const packageOf = (path: string): string => {
    const folder = dirname(path);
    const isTop = folder === "." || folder.endsWith("..");
    return isTop || ["package.json", "pyproject.toml", "setup.py"].some((name) => tracked.has(join(folder, name)))
      ? folder
      : packageOf(folder);
  };

  const found: StandIn[] = [];
  for (const path of others.some(({ isNew }) => !isNew) ? changed : []) {
    // Only a run in a copy can reach the user's own file.
    const original = others.find((each) => each.path === join(source.dir, path));
    if (original) found.push({ path, copy: original.path });
    if (original || own.includes(path)) continue;
    const home = packageOf(path);
    const runsSource = own.some(
      (each) => !isTest(each) && isProduct({ path: each, isTest: false }) && packageOf(each) === home,
    );
    const installedAs = runsSource || isTest(path) ? undefined : await installedPath(tested, path, home, tracked);
    const file = text.files.find((each) => each.path === path);
    const copies = others.filter(({ path: other }) => {
      if (!isSameLanguage(path, other)) return false;
      if (INSTALLED.test(other)) return installedAs !== undefined && `/${other}`.includes(installedAs);
      if (other.startsWith("/") || packageOf(other) !== home) return false;
      if (stemOf(other) === stemOf(path)) return true;
      return SCRIPT.test(path) && !isTest(path) && (!runsSource || holdsCodeOf(join(source.dir, other), file));
    });
    if (copies[0] && !copies.some(({ isNew }) => isNew)) found.push({ path, copy: copies[0].path });
  }
  return [
    ...found,
    ...(await uncompiled(
      tested,
      changed.filter((path) => COMPILED.test(path) && !isTest(path)),
    )),
  ];
}

/** Part of the path that this file would have in an installed copy of its package. */
async function installedPath({ definitions, head }: Tested, path: string, home: string, tracked: Set<string>) {
  if (SCRIPT.test(path)) {
    const name = /"name"\s*:\s*"([^"]+)"/.exec((await definitions.text(head, join(home, "package.json"))) ?? "")?.[1];
    return name && `/node_modules/${name}/`;
  }
  let top = dirname(path);
  while (top !== "." && tracked.has(join(top, "__init__.py"))) top = dirname(top);
  return `-packages/${top === "." ? path : path.slice(top.length + 1)}`;
}

/** Whether a bundle names most of the functions that a source file had. */
function holdsCodeOf(bundle: string, file: ChangedFile | undefined): boolean {
  const names = (file?.old ?? file?.now)?.root.all("function").flatMap((func) => nameOf(func) ?? []) ?? [];
  const words = new Set(statSync(bundle, { throwIfNoEntry: false }) && readFileSync(bundle, "latin1").match(/[\w$]+/g));
  return names.filter((name) => words.has(name)).length > names.length / 2;
}

/** If the command still passes when these files cannot compile, it builds none of them. */
async function uncompiled({ source, suite, trees, runs }: Tested, paths: string[]): Promise<StandIn[]> {
  const isBuilt = runs.head.runners?.some(isCompiling);
  const copy = paths.length > 0 && runs.head.passed && !isBuilt && firstProgram(source.dir, await source.ignored());
  if (!copy) return [];
  const broken = await source.overlay(trees.head, Object.fromEntries(paths.map((path) => [path, "}} not code {{\n"])));
  return (await suite.run(broken)).passed ? paths.map((path) => ({ path, copy })) : [];
}

function firstProgram(dir: string, ignored: readonly string[]): string | undefined {
  const waiting = ignored.filter((path) => !INSTALLED.test(path) && !basename(path).startsWith("."));
  for (const path of waiting) {
    try {
      const stats = statSync(join(dir, path));
      if (stats.isFile() && (stats.mode & 0o100 || /\.(so|dylib|node|wasm|class|jar|dll)$/.test(path))) return path;
      const inner: Dirent[] = stats.isDirectory() ? readdirSync(join(dir, path), { withFileTypes: true }) : [];
      if (waiting.length < MAX_SEARCHED) waiting.push(...inner.map(({ name }) => join(path, name)));
    } catch {
      // The tests could not have run it either.
    }
  }
  return undefined;
}
