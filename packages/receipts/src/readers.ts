// Who may read a receipt: nobody who could not read the files that it speaks of.
import { type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core/internal";

const [OWNER, GROUP, OTHERS] = [0o600, 0o060, 0o006];

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // Most words are no path at all.
    return undefined;
  }
}

/** Each `path` of a receipt, and each word in its text that could be one, as in a message or a stack trace. */
function pathsIn(receipt: object): Set<string> {
  const paths = new Set<string>();
  JSON.stringify(receipt, (key, value) => {
    if (typeof value !== "string") return value;
    if (key === "path") paths.add(value);
    for (const word of value.split(/[\s:"'`()[\],]+/)) if (/\w\.\w+$/.test(word)) paths.add(word);
    return value;
  });
  return paths;
}

/** The widest mode for a receipt in the folder `out` that may quote the files of `project`. */
export function modeFor(receipt: object, project: string, out: string): number {
  const [folder, home] = [realLocation(out), statSync(out)];
  const group = home.mode & 0o2000 ? home.gid : process.getegid?.();
  const guards = new Map<string, Stats>();
  for (const path of pathsIn(receipt)) {
    const file = resolve(project, path);
    const stats = relativeInside(project, file) ? statsOf(file) : undefined;
    if (!stats?.isFile()) continue;
    guards.set(file, stats);
    // The folders that lead to the receipt too guard both alike.
    for (
      let above = dirname(file);
      !guards.has(above) && relativeInside(above, folder) === undefined;
      above = dirname(above)
    )
      guards.set(above, statSync(above));
  }
  let allowed = OWNER | GROUP | OTHERS;
  for (const stats of guards.values()) {
    const needed = stats.isFile() ? 4 : 1;
    const othersMay = (stats.mode & needed) !== 0;
    const groupMay = stats.gid === group ? (stats.mode & (needed << 3)) !== 0 : othersMay;
    allowed &= OWNER | (groupMay ? GROUP : 0) | (othersMay ? OTHERS : 0);
  }
  return allowed;
}
