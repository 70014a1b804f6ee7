import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Python environments directly in the project's folder or at the top, as paths from the top. */
export function findVirtualEnvs(root: string, prefix: string): string[] {
  return [...new Set([prefix, ""])]
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)))
    .filter((path) => existsSync(join(root, path, "pyvenv.cfg")) && existsSync(join(root, path, "bin/python")));
}
