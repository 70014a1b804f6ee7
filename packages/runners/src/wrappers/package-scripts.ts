// Which scripts of a package.json a command reaches.
import { basename } from "node:path";
import { literally } from "../reporting/writer.js";
import { commandsOf } from "./shell.js";

const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|corepack|turbo|lerna|nx|npm-run-all|run-[sp]|concurrently|wireit)$/;
const ACROSS_PACKAGES =
  /^(-r|--recursive|-ws?|--workspaces?(=.*)?|workspaces?|--filter(=.*)?|-F|--prefix(=.*)?|-C|--dir(=.*)?|--cwd(=.*)?)$/;

export function runsScripts([program = "", ...args]: readonly string[]): boolean {
  return RUNS_SCRIPTS.test(basename(program)) || (basename(program) === "node" && args.includes("--run"));
}

/** Whether it runs the scripts of other packages than the one where it stands. */
export const crossesPackages = ([program = "", ...args]: readonly string[]) =>
  /^(turbo|lerna|nx)$/.test(basename(program)) || args.some((word) => ACROSS_PACKAGES.test(word));

/** The scripts that one command starts, with those that run before and after them. */
export function scriptsStarted(words: readonly string[], scripts: ReadonlyMap<string, string>): string[] {
  if (!runsScripts(words)) return [];
  const own = words.slice(1, words.includes("--") ? words.indexOf("--") : undefined);
  const asked = own
    .flatMap((word) => word.replace(/^(npm|pnpm|yarn):/, "").split(" "))
    .map((word) => (/^(t|tst)$/.test(word) ? "test" : word));
  const patterns = asked.map((word) => new RegExp(`^${literally(word).replace(/(\\\*)+/g, ".*")}$`));
  const named = [...scripts.keys()].filter((name) => patterns.some((pattern) => pattern.test(name)));
  return named.flatMap((name) => [`pre${name}`, name, `post${name}`]).filter((name) => scripts.has(name));
}

/** These scripts, and all that they start in turn. */
export function scriptsReached(first: readonly string[], scripts: ReadonlyMap<string, string>): string[] {
  const reached = new Set(first.flatMap((name) => scriptsStarted(["npm", name], scripts)));
  for (const name of reached) {
    for (const words of commandsOf(scripts.get(name) ?? ""))
      for (const next of scriptsStarted(words, scripts)) reached.add(next);
  }
  return [...reached].sort();
}
