// Yarn's Plug'n'Play finds each package by a path from the project, which often leads out to a cache in the home folder.
import { dirname, relative, resolve } from "node:path";
import { relativeInside } from "@counterfoil/core/internal";

export const IS_YARN_MAP = /(^|\/)\.pnp\.(cjs|data\.json)$/;

const LOCATION = /(?<="packageLocation": ")[^"]+/g;
/** Such a path stands for one that starts where `__virtual__` is, and first goes up that number of folders. */
const VIRTUAL = /^(.*?)\/__virtual__\/([^/]+)\/(\d+)\/(.*)$/;

/** The text of the map at `name`, for a copy of the project. A package inside the project is found in the copy. */
export function movedYarnMap(text: string, name: string, project: string, copy: string): string {
  const fromCopy = (folder: string, path: string) => {
    const place = resolve(project, dirname(name), folder, path);
    const isInside = relativeInside(project, place) !== undefined;
    return isInside ? path : `${relative(resolve(copy, dirname(name), folder), place)}/`;
  };
  return text.replace(LOCATION, (location) => {
    const [, folder, label, depth, rest] = VIRTUAL.exec(location) ?? [];
    if (folder === undefined) return fromCopy(".", location);
    const moved = fromCopy(folder, "../".repeat(Number(depth)) + rest);
    const below = moved.replace(/^(\.\.\/)*/, "");
    return `${folder}/__virtual__/${label}/${(moved.length - below.length) / "../".length}/${below}`;
  });
}
