import { execFileSync } from "node:child_process";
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

export const cliScript = join(root, "packages/cli/dist/bin/counterfoil.js");

/** Runs a program to its end and returns its stdout. Its stderr is ours. */
export function output(program, args, options) {
  return execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], ...options });
}

/** Lists what a check found, and makes the script fail if there is anything. */
export function report(problems) {
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
