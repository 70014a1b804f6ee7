import { basename, dirname, join } from "node:path";
import { decodeText } from "@counterfoil/core";
import { isRunnerConfig, runnerSettings, type Source } from "@counterfoil/trial";
import { commandWords, parseManifest, type Runner, testScripts, wordsOf } from "./runner.js";
import { reachedRecipes, startedBy, writesResults } from "./scripts.js";

const MAKEFILES = ["Makefile", "makefile", "GNUmakefile"];
const MODULE_ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", "/index.js", "/index.ts"];
const PATHS = /[\w./-]+/g;

/** A flag, key or statement that loads code into a runner, with its value or its list of them. */
const LOADS =
  /(?:\b(?:require|import|from|file|loader|preload|reporters?|setupFiles\w*|globalSetup|globalTeardown|(?:test)?(?:runner|environment))\b|\s-r\b)["']?[ \t]*[:=(]?\s*(\[[^\]]{0,4000}\]|(?:-\s+\S+\s*)+|["']?[\w./-]+)/gi;

/** Empty where the tree has no such file. */
export async function readText(source: Source, tree: string, path: string): Promise<string> {
  return decodeText((await source.read(tree, path)) ?? new Uint8Array());
}

/** The project's files that the command names, or that its scripts, Makefile or runner's settings name in turn. */
export async function findRunnerFiles(source: Source, tree: string, runner: Runner): Promise<string[]> {
  const modes = new Map((await source.list(tree)).map(({ path, mode }) => [path, mode]));
  const filesAmong = (words: string[], folder = ".") =>
    words
      .flatMap((word) => (word === "make" ? MAKEFILES : [join(".", word), join(folder, word)]))
      .filter((path) => modes.has(path));
  const loadedBy = (text: string, folder = ".") =>
    filesAmong(
      [...text.matchAll(LOADS)]
        .flatMap(([, value = ""]) => value.match(PATHS) ?? [])
        .flatMap((name) => MODULE_ENDINGS.map((ending) => name + ending)),
      folder,
    );

  const words = commandWords(runner);
  if (words.some((word) => /^(npm|pnpm|yarn|bun|--run)$/.test(basename(word)))) {
    const scripts = testScripts(parseManifest(await source.read(tree, "package.json")) ?? {}, runner);
    words.push(...scripts.flatMap(([, line]) => wordsOf(line)));
  }
  const found = new Set([...filesAmong(words), ...loadedBy(words.join(" "))]);
  const add = (paths: string[]) => {
    for (const path of paths) found.add(path);
  };

  for (const path of found) {
    const [text, folder] = [await readText(source, tree, path), dirname(path)];
    const isMakefile = MAKEFILES.includes(path) || path.endsWith(".mk");
    if (!isMakefile && !/\.(ba)?sh$/.test(path) && !/^#!.*\b(ba|da|z)?sh\b/.test(text)) continue;
    // It names the sources that it builds too, so a mere mention counts only for a telling name.
    add(filesAmong(wordsOf(text)).filter((each) => /test|check|\.mk$/i.test(each)));
    const steps = isMakefile ? reachedRecipes(text, words) : text;
    // What the judge starts is a test, or the code under test.
    if (writesResults(steps)) continue;
    words.push(...wordsOf(steps));
    const { programs, scripts } = startedBy(steps.replace(LOADS, " "));
    add(filesAmong(programs, folder).filter((each) => modes.get(each) === "100755" || MAKEFILES.includes(each)));
    add([...filesAmong(scripts, folder), ...loadedBy(steps, folder)]);
  }

  const isSettings = (path: string) =>
    found.has(path) ? isRunnerConfig(path) || /config|\.(json|ya?ml)$/.test(basename(path)) : isRootConfig(path);
  for (const path of [...modes.keys()].filter(isSettings)) {
    const settings = runnerSettings(path, await readText(source, tree, path)).replaceAll("<rootDir>/", "");
    add(filesAmong(settings.match(PATHS) ?? []).filter((each) => /setup|teardown|reporter|test/i.test(basename(each))));
    // A conftest.py imports the code under test.
    if (!path.endsWith(".py")) add(loadedBy(settings, dirname(path)));
  }
  found.delete("package.json");
  return [...found].sort();
}

const isRootConfig = (path: string) => !path.includes("/") && isRunnerConfig(path);
