import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { resolveInside, sha256Hex } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";

/** Files that git tracks though an ignore rule fits them. An oracle runs with them, and the tree digest leaves them out. */
export function listTrackedIgnored(root: string): string[] {
  const rules = ["--exclude-per-directory=.gitignore", "--exclude=node_modules", "--exclude=.venv"];
  const listed = new Git(root).askSync(["ls-files", "-z", "--cached", "--ignored", ...rules])?.toString() ?? "";
  return listed.split("\0").filter(Boolean);
}

export function digestOfFiles(root: string, paths: readonly string[]): string {
  return sha256Hex(paths.map((path) => `${contentDigest(root, path)}\n`).join(""));
}

function contentDigest(root: string, path: string): string {
  try {
    const place = join(resolveInside(root, dirname(path)), basename(path));
    const stats = lstatSync(place);
    if (stats.isSymbolicLink()) return sha256Hex(readlinkSync(place));
    return stats.isFile() ? sha256Hex(readFileSync(place)) : "";
  } catch {
    return "";
  }
}
