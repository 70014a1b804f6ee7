// Follows a command through package scripts, Makefiles and shell scripts, to the programs that do the work.
import { basename, dirname, join } from "node:path";
import { runnerOf } from "../registry.js";
import type { Tree } from "../runner.js";
import { readText } from "../tree.js";
import { MAKEFILES, readMakefile } from "./make.js";
import { readManifest, scriptsOf } from "./manifest.js";
import { crossesPackages, runsScripts, scriptsStarted } from "./package-scripts.js";
import { commandsOf, fromProgram, inlineScript, isShellScript, writesResults } from "./shell.js";

const MAX_STEPS = 2000;
const INTERPRETER = /^(\.|source|shell|(ba|da|z)?sh|node|tsx|python[\d.]*|ruby|perl|php|[gm]?awk)$/;
const BRANCHES = /\|\||(^|[\s;])(if|case|ifeq|ifneq|ifdef|ifndef)\s/;
const NOT_A_PACKAGE = /(^|\/)(node_modules|fixtures?|__fixtures__|test|tests)\//;

export interface CommandStep {
  words: string[];
  /** Where it runs. */
  folder: string;
  /** The name of the test runner that it starts. */
  runner?: string;
  /** The project's file that it starts. */
  script?: string;
  /** False where a condition or a filter may leave it out. */
  certain: boolean;
  /** The shell script or Makefile that it stands in. */
  within?: string;
}

export interface Route {
  steps: CommandStep[];
  /** The package scripts that were reached, by name. */
  scripts: Set<string>;
  /** Each Makefile that was reached, with the targets that were asked of it. */
  makefiles: Map<string, string[][]>;
}

type Context = Pick<CommandStep, "folder" | "certain" | "within">;

export async function followCommand(tree: Tree, command: readonly string[], setup?: string): Promise<Route> {
  const route: Route = { steps: [], scripts: new Set(), makefiles: new Map() };
  const files = new Set(tree.paths);
  const seen = new Set<string>();
  const isFirst = (...key: unknown[]) => seen.size < seen.add(JSON.stringify(key)).size;

  async function followText(text: string, outer: Context): Promise<void> {
    let context = { ...outer, certain: outer.certain && !BRANCHES.test(text) };
    for (const words of commandsOf(text)) {
      const target = words[0] === "cd" ? words[1] : undefined;
      const inside = (folder: string) => tree.paths.some((path) => path.startsWith(`${join(folder, target ?? "")}/`));
      if (target === undefined) await follow(words, context);
      else
        context = {
          ...context,
          folder: [context.folder, outer.folder].filter(inside).map((each) => join(each, target))[0] ?? outer.folder,
        };
    }
  }

  async function follow(words: string[], context: Context): Promise<void> {
    if (route.steps.length >= MAX_STEPS) return;
    const inline = inlineScript(words);
    if (inline !== undefined) return followText(inline, context);
    const [program = "", ...args] = words;
    const runner = runnerOf(words)?.name;
    const started = INTERPRETER.test(basename(program))
      ? args.find((each) => !each.startsWith("-"))
      : program.includes("/")
        ? program
        : undefined;
    const folders = [context.folder, dirname(context.within ?? "."), "."];
    const script =
      started === undefined ? undefined : folders.map((each) => join(each, started)).find((path) => files.has(path));
    route.steps.push({ words, ...context, runner, script });
    if (/^g?make$/.test(basename(program))) return followMake(args, context);
    if (runsScripts(words)) return followScripts(words, context);
    const text = script && isFirst(script) ? await readText(tree, script) : "";
    // A script that prints its own results acts as the runner, so the files that it starts are tests or source code.
    if (script && text && isShellScript(script, text) && !writesResults(text))
      await followText(text, { ...context, within: script });
  }

  async function followMake(args: string[], context: Context): Promise<void> {
    const given = (flag: string) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
    const folder = join(context.folder, given("-C") ?? ".");
    const path = [given("-f") ?? MAKEFILES]
      .flat()
      .map((name) => join(folder, name))
      .find((each) => files.has(each));
    if (!path || !isFirst(path, args)) return;
    const own = await readText(tree, path);
    const included = readMakefile(own)
      .includes.map((name) => join(folder, name))
      .filter((each) => files.has(each));
    for (const each of [path, ...included]) route.makefiles.set(each, [...(route.makefiles.get(each) ?? []), args]);
    const texts = await Promise.all(included.map((each) => readText(tree, each)));
    const recipes = readMakefile([own, ...texts].join("\n")).recipes(args);
    if (writesResults(recipes)) return;
    // Each line of a recipe has a shell of its own.
    for (const line of recipes.split("\n"))
      await followText(line.replace(/^-/, ""), { ...context, folder, within: path });
  }

  async function followScripts(words: string[], context: Context): Promise<void> {
    const crosses = crossesPackages(words);
    const own = join(context.folder, "package.json");
    const others = tree.paths.filter(
      (path) => path.endsWith("/package.json") && path !== own && !NOT_A_PACKAGE.test(path),
    );
    let found = false;
    for (const path of crosses ? others : [own]) {
      const scripts = scriptsOf(await readManifest(tree, path));
      for (const name of scriptsStarted(words, scripts)) {
        found = true;
        route.scripts.add(name);
        const inner = { folder: dirname(path), certain: context.certain && !crosses };
        if (isFirst(path, name)) await followText(scripts.get(name) ?? "", inner);
      }
    }
    // `yarn jest` starts the program where there is no such script.
    if (!found && /^(yarn|pnpm|bun)$/.test(words[0] ?? "") && runnerOf(words.slice(1)))
      await follow(words.slice(1), context);
  }

  const top = { folder: ".", certain: true };
  if (setup) await followText(setup, { ...top, certain: false });
  await follow(fromProgram(command), top);
  return route;
}
