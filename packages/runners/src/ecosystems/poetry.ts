// Poetry keeps a project's environment outside the project, under a name that it makes from the project's path.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../runner.js";

/** The environment that Poetry last installed into for the project in this real folder, if it has made one. */
export function poetryEnvironment(dir: string, env: Environment): string | undefined {
  const { HOME = homedir(), XDG_CACHE_HOME = join(HOME, ".cache") } = env;
  const caches = process.platform === "darwin" ? join(HOME, "Library/Caches") : XDG_CACHE_HOME;
  const folder = env.POETRY_VIRTUALENVS_PATH ?? join(env.POETRY_CACHE_DIR ?? join(caches, "pypoetry"), "virtualenvs");
  const mark = `-${createHash("sha256").update(dir).digest("base64url").slice(0, 8)}-py`;
  const installedAt = (path: string) => statSync(join(path, "bin"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => (name.includes(mark) ? join(folder, name) : []))
    .sort((a, b) => installedAt(b) - installedAt(a))[0];
}
