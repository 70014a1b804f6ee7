// What a run needs of every ecosystem, so that no other package lists them.
import { basename, dirname, join } from "node:path";
import type { Place } from "./ecosystem.js";
import { ECOSYSTEMS } from "./registry.js";
import type { Environment } from "./runner.js";

export const TOOLS: readonly string[] = ECOSYSTEMS.flatMap(({ tools }) => tools);
export const LITTER: readonly string[] = ECOSYSTEMS.flatMap(({ litter = [] }) => litter);

const PROJECT_FILE = new RegExp(ECOSYSTEMS.map(({ projectFile }) => projectFile.source).join("|"));

export const isProjectFile = (path: string): boolean => PROJECT_FILE.test(path.slice(path.lastIndexOf("/") + 1));

/** Whether an ignored path holds installed packages. */
export const isPackages = (path: string): boolean => ECOSYSTEMS.some(({ packages }) => packages?.test(basename(path)));

/** The caller's environment, as any command in a workspace gets it. */
export function environmentAt(place: Place, callers: Environment): Environment {
  const env: Environment = { ...callers, CCACHE_DISABLE: "1" };
  for (const { environment } of ECOSYSTEMS) Object.assign(env, environment?.(env, place));
  return env;
}

export function commandAt(place: Place, command: readonly string[]): string[] {
  return command.map((given) => ECOSYSTEMS.reduce((word, each) => each.restateWord?.(word, place) ?? word, given));
}

/** Of a project's ignored paths and what lies just inside them, those by which an earlier build would steer this one. */
export function staleState(
  ignored: readonly string[],
  isTracked: (path: string) => boolean,
  inside: (folder: string) => string[],
): string[] {
  return ignored.flatMap((path) => {
    const name = basename(path);
    const isStale = ECOSYSTEMS.some(({ remembers, staleBuilds = {} }) => {
      const makers = Object.hasOwn(staleBuilds, name) ? staleBuilds[name] : [];
      return remembers?.test(name) || makers?.some((file) => isTracked(join(dirname(path), file)));
    });
    // The second is the memory of Task, which serves any language.
    if (isStale || name === ".task") return path;
    const folders = name === "node_modules" ? [`${path}/.tmp`, `${path}/.cache`] : [path];
    return folders.flatMap(inside).filter((each) => /\.tsbuildinfo$|\/\.cache\/(turbo|nx)$/.test(each));
  });
}
