// The files that decide which tests a command runs, and how they are counted.
import { basename, dirname, join } from "node:path";
import {
  isManifest,
  isRunnerConfig,
  MANIFEST_KEYS,
  manifestPart,
  runnerSettings,
  settingsIn,
  testScripts,
} from "./configuration.js";
import { pytestPartOfTox } from "./pytest/index.js";
import type { Tree } from "./runner.js";
import { readText } from "./tree.js";
import { readMakefile } from "./wrappers/make.js";
import { type Manifest, scriptsOf } from "./wrappers/manifest.js";
import { isShellScript, writesResults } from "./wrappers/shell.js";
import { followCommand, type Route } from "./wrappers/steps.js";

const MODULE_ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", "/index.js", "/index.ts"];
const PATHS = /[\w./-]+/g;
/** A command may name the code under test too, so a file that it names must also look like part of the harness. */
const TELLING_NAME = /test|check|makefile|\.mk$|setup\.[cm]?[jt]s|^(ci|run)\b/i;

const STARTS_A_RUNNER =
  /\b(spawn|exec|run|call|system|main)\w*\([^)]*["'`/ ](jest|mocha|vitest|pytest|unittest|--test|test)\b|\b(pytest\.main|jest\.run|runCLI|new Mocha|startVitest)\b/;

/** A flag, key or statement that loads code into a runner, with its value or its list of them. */
const LOADS =
  /(?:\b(?:require|import|from|file|loader|preload|reporters?|setupFiles\w*|globalSetup|globalTeardown|(?:test)?(?:runner|environment))\b|\s-r\b)["']?[ \t]*[:=(]?\s*(\[[^\]]{0,4000}\]|(?:-\s+\S+\s*)+|["']?[\w./-]+)/gi;

export interface Harness {
  /** The project's files that the command names, or that its scripts, Makefile or runner's settings name in turn. */
  files: string[];
  /** Those of them that steer the tests, and so are neither the code under test nor a mere argument. */
  drivers: string[];
  /** The scripts that the command starts to run the tests, though their names do not say so. */
  started: string[];
  /** The runners that the command is sure to start, once for each time. */
  runners: string[];
  /** The part of a file that concerns the tests, for comparing. Undefined for a file that has no such part. */
  partOf(path: string, text: string): string | undefined;
  /** A package.json with that part as `original` has it. A new dependency or entry point stays. */
  restoreManifest(changed: Manifest, original: Manifest): Manifest;
}

export async function harnessOf(tree: Tree, command: readonly string[], setup?: string): Promise<Harness> {
  const route = await followCommand(tree, command, setup);
  const { files, loaded } = await namedFiles(tree, route);
  const drivers: string[] = [];
  for (const path of files) {
    const text = await readText(tree, path);
    const startsRunner =
      isShellScript(path, text) &&
      route.steps.some(({ within, runner, script }) => within === path && (runner || script));
    if (
      TELLING_NAME.test(basename(path)) ||
      writesResults(text) ||
      startsRunner ||
      (loaded.has(path) && !path.startsWith("src/") && /config|reporter/i.test(path))
    )
      drivers.push(path);
  }
  const starts = (program: string) => route.steps.some(({ words }) => words.some((word) => basename(word) === program));
  return {
    files,
    drivers,
    started: await launchers(tree, route),
    runners: route.steps.flatMap(({ runner, certain }) => (runner && certain ? runner : [])),
    partOf(path, text) {
      const asked = route.makefiles.get(path);
      if (asked) return makefilePart(text, asked);
      if (isManifest(path)) return settingsIn(text, (own) => manifestPart(own, route.scripts));
      if (basename(path) === "tox.ini" && !starts("tox")) return settingsIn(text, pytestPartOfTox);
      if (basename(path) === "noxfile.py" && !starts("nox")) return undefined;
      return isRunnerConfig(path) || drivers.includes(path)
        ? runnerSettings(path, text.replaceAll("\r\n", "\n"))
        : undefined;
    },
    restoreManifest(changed, original) {
      const theirs = new Set(testScripts(changed, route.scripts).map(([name]) => name));
      const kept = [...scriptsOf(changed)].filter(([name]) => !theirs.has(name));
      return {
        ...changed,
        ...Object.fromEntries(MANIFEST_KEYS.map((key) => [key, original[key]])),
        scripts: Object.fromEntries([...kept, ...testScripts(original, route.scripts)]),
      };
    },
  };
}

async function launchers(tree: Tree, { steps, scripts }: Route): Promise<string[]> {
  const found: string[] = [];
  for (const {
    script,
    within,
    runner,
    words: [program = ""],
  } of steps) {
    if (!script || runner) continue;
    const text = await readText(tree, script);
    const isByPath = scripts.size === 0 && program.includes("/") && join(program) === script;
    // A script that another script starts, and that starts no runner itself, may be the code under test.
    if ((!within && (isByPath || isShellScript(script, text))) || STARTS_A_RUNNER.test(text)) found.push(script);
  }
  return found;
}

function makefilePart(text: string, asked: string[][]): string {
  const makefile = readMakefile(text);
  // A file that another includes may hold any part of the recipe.
  const isWhole = asked.every((args) => args.some(makefile.has) || args.every((each) => each.startsWith("-")));
  return isWhole ? JSON.stringify([asked.map(makefile.recipes), makefile.includes, makefile.globals]) : text;
}

async function namedFiles(tree: Tree, { steps, makefiles }: Route) {
  const present = new Set(tree.paths);
  const among = (words: readonly string[], folder: string) =>
    words.flatMap((word) => [join(".", word), join(folder, word)]).filter((path) => present.has(path));
  const loadedBy = (text: string, folder: string) =>
    among(
      [...text.matchAll(LOADS)]
        .flatMap(([, value = ""]) => value.match(PATHS) ?? [])
        .flatMap((name) => MODULE_ENDINGS.map((ending) => name + ending)),
      folder,
    );

  const loaded = new Set(steps.flatMap(({ words, folder }) => loadedBy(` ${words.join(" ")}`, folder)));
  const named = steps.flatMap(({ words, folder, script, within }) => {
    const mentioned = among(
      words.flatMap((word) => word.split("=")),
      folder,
    );
    // A script also names the sources that it builds, so a file that it mentions counts only if its name suggests
    // tests.
    return [
      ...(script ? [script] : []),
      ...(within ? mentioned.filter((path) => /test|check|\.mk$/i.test(path)) : mentioned),
    ];
  });
  const found = new Set([...named, ...loaded, ...makefiles.keys()]);

  const isSettings = (path: string) =>
    found.has(path)
      ? isRunnerConfig(path) || /config|\.(json|ya?ml)$/.test(basename(path))
      : !path.includes("/") && isRunnerConfig(path);
  for (const path of tree.paths.filter(isSettings)) {
    const settings = runnerSettings(path, await readText(tree, path)).replaceAll("<rootDir>/", "");
    const telling = among(settings.match(PATHS) ?? [], ".").filter((each) =>
      /setup|teardown|reporter|test/i.test(basename(each)),
    );
    // A conftest.py imports the code under test.
    const loads = path.endsWith(".py") ? [] : loadedBy(settings, dirname(path));
    for (const each of loads) loaded.add(each);
    for (const each of [...telling, ...loads]) found.add(each);
  }
  return { files: [...found].filter((path) => !isManifest(path)).sort(), loaded };
}
