// Which tasks take their packages from an environment that is built from their lock file.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import type { Source } from "@counterfoil/trial";

export type Environment = NonNullable<NonNullable<RepositoryTask["extensions"]>["environment"]>;

/** `into` is where the packages land, and `typed` matches the same command as a user writes it. */
export const INSTALLERS = [
  { lock: "pnpm-lock.yaml", into: "node_modules", install: "pnpm install --frozen-lockfile", typed: "pnpm i(nstall)?" },
  { lock: "yarn.lock", into: "node_modules", install: "yarn install --frozen-lockfile", typed: "yarn( install)?" },
  { lock: "bun.lock", into: "node_modules", install: "bun install --frozen-lockfile", typed: "bun install" },
  { lock: "package-lock.json", into: "node_modules", install: "npm ci", typed: "npm (ci|i|install)" },
  { lock: "uv.lock", into: ".venv", install: "uv sync --frozen", typed: "uv sync" },
  { lock: "poetry.lock", into: ".venv", install: "poetry install", typed: "poetry (install|sync)" },
];

/** A submodule's files are only in the clone, and Yarn 2 keeps its packages in the home folder. */
const NEEDS_THE_CLONE = [".gitmodules", ".yarnrc.yml"];

/**
 * The environment for a task on this base. There is none if the base has no lock file, if the setup installs packages
 * in a way of its own, or if the clone's packages serve. `clone` is left out for a task that must do without it.
 */
export async function environmentFor(
  source: Pick<Source, "read">,
  tree: string,
  setup: string | null,
  clone?: string,
): Promise<Environment | undefined> {
  for (const path of NEEDS_THE_CLONE) if (await source.read(tree, path)) return undefined;
  for (const { lock, into, install, typed } of INSTALLERS) {
    const bytes = await source.read(tree, lock);
    if (!bytes) continue;
    const own = new RegExp(`^${typed}( +-[\\w=.-]+)*(?= *(&&|$))`).exec(setup ?? "")?.[0];
    const isInstalled = (folder: string) =>
      (into === ".venv" && process.env.VIRTUAL_ENV) ||
      (existsSync(join(folder, into)) &&
        existsSync(join(folder, lock)) &&
        readFileSync(join(folder, lock)).equals(bytes));
    if (own || !(/\b(install|sync|ci)\b/.test(setup ?? "") || (clone && isInstalled(clone))))
      return { lock, sha256: sha256Hex(bytes), install: own ?? install };
  }
  return undefined;
}

/** What is left of a task's setup once its packages are installed. */
export function setupAfterInstall(setup: string | null, environment: Environment | undefined): string | null {
  if (!environment || !setup?.startsWith(environment.install)) return setup;
  return setup.slice(environment.install.length).replace(/^ *(&&)? */, "") || null;
}

/** The setup for one tree. A tree that changes the lock file installs its own packages. */
export async function setupFor(source: Source, tree: string, setup: string | null, environment?: Environment) {
  const rest = setupAfterInstall(setup, environment);
  const lock = environment && (await source.read(tree, environment.lock));
  const isShared = !environment || (lock && sha256Hex(lock) === environment.sha256);
  return isShared ? rest : [environment.install, rest].filter(Boolean).join(" && ");
}
