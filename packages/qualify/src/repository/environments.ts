// An environment is a clone of our own, in the cache, with packages installed from one lock file. Tasks run on it as
// they would on the user's clone.
import {
  existsSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { basename, join } from "node:path";
import {
  CounterfoilError,
  ensureUserFolder,
  errorCode,
  removeFolder,
  sha256Hex,
  userFolderPath,
} from "@counterfoil/core/internal";
import { executeSandboxed, Git, sandboxKind } from "@counterfoil/exec/internal";
import { throwIfInterrupted } from "../attempts.js";
import { scratchFolder } from "../conditions.js";
import type { Conditions } from "../model.js";
import { initBorrowing, objectFormatOf } from "./borrowing.js";
import { type Environment, INSTALLERS } from "./lock-files.js";

const FOLDER = "environments";
const INSTALL_SECONDS = 1800;
/** An installer may leave these. Anything else is a build of one tree, which must not stand in for another's. */
const INSTALLED = /(^|\/)(node_modules|\.pnpm-store|\.venv|\.husky|__pycache__|[^/]+\.egg-info)(\/|$)/;

export interface Wanted {
  environment: Environment;
  commit: string;
  /** The folder of git objects that holds the commit, and the project's folder in its tree. */
  objects: string;
  prefix: string;
}

type Surroundings = Pick<Conditions, "confine" | "redactor" | "signal" | "scratch" | "environments">;

/** The project's folder in the environment, which is built if need be. Throws `environment_failed`. */
export async function openEnvironment(wanted: Wanted, conditions: Surroundings): Promise<string> {
  const { environment, objects, prefix } = wanted;
  const machine = [process.platform, process.arch, process.versions.modules];
  const key = sha256Hex(JSON.stringify([objects, prefix, environment.sha256, environment.install, machine]));
  const top = conditions.environments.get(key) ?? findOrBuild(key.slice(0, 20), wanted, conditions);
  conditions.environments.set(key, top);
  return join(await top, prefix);
}

/** A Python environment cannot be moved, so each build has a folder of its own, and the first to end gets the link. */
async function findOrBuild(key: string, wanted: Wanted, conditions: Surroundings): Promise<string> {
  const home = ensureUserFolder("cache", FOLDER, key);
  const ready = join(home, "ready");
  if (!existsSync(ready)) {
    const top = realpathSync(mkdtempSync(join(home, "build-")));
    try {
      await install(top, wanted, conditions);
      symlinkSync(basename(top), ready);
    } catch (error) {
      removeFolder(top);
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
  lutimesSync(home, new Date(), new Date());
  return realpathSync(ready);
}

async function install(top: string, { environment, commit, objects, prefix }: Wanted, conditions: Surroundings) {
  const { confine, redactor, signal } = conditions;
  const git = new Git(top, { signal });
  await initBorrowing(git, join(top, ".git"), objects, objectFormatOf(commit));
  await git.run(["read-tree", "--reset", "-u", commit]);
  const [cwd, folder, output] = [join(top, prefix), scratchFolder(conditions), redactor.capture()];
  const { VIRTUAL_ENV: _, ...env } = process.env;
  const failure = (cause: string) =>
    new CounterfoilError("environment_failed", `${environment.install}, for ${environment.lock}, ${cause}`);
  try {
    mkdirSync(join(folder, "run"));
    // These two stand in for the caches in the home folder, which not every sandbox lets an installer write.
    const caches = { npm_config_cache: join(folder, "caches/npm"), UV_CACHE_DIR: join(folder, "caches/uv") };
    mkdirSync(join(folder, "caches"));
    const { exitCode } = await executeSandboxed(
      confine,
      { folder: join(folder, "run"), writable: [top, join(folder, "caches")], guarded: [], hidden: [] },
      {
        command: ["sh", "-c", environment.install],
        cwd,
        env: {
          ...env,
          ...((await sandboxKind()) !== "overlay" && caches),
          PWD: cwd,
          POETRY_VIRTUALENVS_IN_PROJECT: "true",
        },
        timeoutMs: INSTALL_SECONDS * 1000,
        signal,
        onStdout: (chunk) => output.write(chunk),
        onStderr: (chunk) => output.write(chunk),
      },
    );
    throwIfInterrupted(signal);
    if (exitCode !== 0) throw failure(`failed: ${output.end().text.trim().split("\n").slice(-3).join(" ")}`);
  } finally {
    removeFolder(folder);
  }
  const isPython = INSTALLERS.some(({ lock, into }) => lock === environment.lock && into === ".venv");
  if (isPython && !existsSync(join(cwd, ".venv/bin/python")))
    throw failure("left no .venv with a Python of this machine");
  // The installer could write this repository's settings too.
  removeFolder(join(top, ".git"));
  await initBorrowing(git, join(top, ".git"), objects, objectFormatOf(commit));
  await git.run(["read-tree", commit]);
  const others = (await git.run(["ls-files", "-z", "--others", "--directory", "--no-empty-directory"])).split("\0");
  const built = others.find((path) => path !== "" && !INSTALLED.test(path));
  if (built) throw failure(`also builds ${built}, so tasks cannot share what it makes`);
}

/** Removes the environments that were last used before a time. Returns how many bytes that freed. */
export function pruneEnvironments(usedBeforeMs: number): number {
  const all = userFolderPath("cache", FOLDER);
  const sizeOf = (path: string): number => {
    const stats = lstatSync(path);
    return stats.isDirectory()
      ? readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0)
      : stats.size;
  };
  let freed = 0;
  for (const home of existsSync(all) ? readdirSync(all).map((name) => join(all, name)) : []) {
    if (lstatSync(home).mtimeMs >= usedBeforeMs) continue;
    freed += sizeOf(home);
    removeFolder(home);
  }
  return freed;
}
