import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Every package, by its folder's name. */
export const packages = readdirSync(join(root, "packages"))
  .map((name) => ({ name, folder: join(root, "packages", name) }))
  .filter(({ folder }) => existsSync(join(folder, "package.json")))
  .map((each) => ({ ...each, manifest: readJson(join(each.folder, "package.json")) }));

export const libraries = packages.filter(({ name }) => name !== "cli");

export const holds = (path, text) => existsSync(path) && readFileSync(path, "utf8") === text;

export function writeIfChanged(path, text) {
  if (holds(path, text)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
