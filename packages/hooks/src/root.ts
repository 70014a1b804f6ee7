import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { realLocation } from "@counterfoil/core/internal";
import { isWatched } from "@counterfoil/run/internal";
import type { HookEvent } from "./event.js";

/**
 * The folder that an event is about. An agent's `cwd` follows its shell, so work that is already open above it
 * comes first; then the project that the agent names; then the nearest folder that looks like a project.
 */
export function watchedRoot({ cwd, workspace, session }: HookEvent, projectDir: string | undefined): string {
  const named = projectDir || workspace;
  const here = upwardsFrom(cwd ?? named ?? ".");
  const open = [...here, ...upwardsFrom(named ?? ".")].find((folder) => isWatched(folder, session));
  if (open) return open;
  if (named) return realLocation(named);
  const marked = here.find((folder) => ["counterfoil.json", ".git"].some((name) => existsSync(join(folder, name))));
  return marked ?? realLocation(cwd ?? ".");
}

function upwardsFrom(start: string): string[] {
  const folders: string[] = [];
  for (let folder = realLocation(start); folder !== folders.at(-1); folder = dirname(folder)) folders.push(folder);
  return folders;
}
