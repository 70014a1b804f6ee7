import { basename, normalize } from "node:path";
import { decodeText, isJsonObject, parseJson } from "@counterfoil/core";
import type { RepositoryTask } from "@counterfoil/receipts";
import { isRunnerConfig, runnerSettings, type Source, type TestOptions } from "@counterfoil/trial";

export type Runner = Pick<RepositoryTask, "command" | "setup" | "junit" | "timeout">;

const MAKEFILES = ["Makefile", "makefile", "GNUmakefile"];
const RUNNER_KEYS = ["jest", "vitest", "mocha", "ava", "tap", "config"];

const wordsOf = (text: string) => text.split(/[\s"'=;&|()]+/).filter(Boolean);
export const commandWords = ({ command, setup }: Runner) => wordsOf([...command, setup ?? ""].join(" "));

export function testOptions({ command, setup, junit, timeout }: Runner): TestOptions {
  // Otherwise one hidden test that imports what the fix adds would keep pytest from running any.
  const PYTEST_ADDOPTS = `${process.env.PYTEST_ADDOPTS ?? ""} --continue-on-collection-errors`.trim();
  return { command, setup: setup ?? undefined, junit, timeout, env: { ...process.env, PYTEST_ADDOPTS } };
}

export function parseManifest(bytes: Buffer | undefined): Record<string, unknown> | undefined {
  const parsed = parseJson(bytes ?? "{}");
  return parsed.ok && isJsonObject(parsed.value) ? parsed.value : undefined;
}

/** The scripts of a package.json that run tests, or that the command reaches. */
function testScripts({ scripts }: Record<string, unknown>, runner: Runner): [name: string, line: string][] {
  const all = Object.entries(isJsonObject(scripts) ? scripts : {}).map(([name, line]): [string, string] => [
    name,
    String(line),
  ]);
  const reached = new Set(commandWords(runner));
  const isReached = ([name, line]: [string, string]) =>
    reached.has(name) || reached.has(name.replace(/^(pre|post)/, "")) || /test|jest|mocha/.test(`${name} ${line}`);
  for (let known = 0; known < reached.size; ) {
    known = reached.size;
    for (const [, line] of all.filter(isReached)) for (const word of wordsOf(line)) reached.add(word);
  }
  return all.filter(isReached);
}

/** The part of a package.json that decides which tests run, and how. */
export function runnerPart(manifest: Record<string, unknown>, runner: Runner): string {
  return JSON.stringify([testScripts(manifest, runner).sort(), RUNNER_KEYS.map((key) => manifest[key])]);
}

/** `changed`, with that part as `original` has it. A solution's new dependency or entry point stays. */
export function withRunnerPart(changed: Record<string, unknown>, original: Record<string, unknown>, runner: Runner) {
  const theirs = new Set(testScripts(changed, runner).map(([name]) => name));
  const kept = Object.entries(isJsonObject(changed.scripts) ? changed.scripts : {}).filter(
    ([name]) => !theirs.has(name),
  );
  return {
    ...changed,
    ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, original[key]])),
    scripts: Object.fromEntries([...kept, ...testScripts(original, runner)]),
  };
}

/** The project's files that the command names, or that its scripts, Makefile or runner's settings name in turn. */
export async function findRunnerFiles(source: Source, tree: string, runner: Runner): Promise<string[]> {
  const present = new Set((await source.list(tree)).map(({ path }) => path));
  const typed = commandWords(runner);
  const scripts = testScripts(parseManifest(await source.read(tree, "package.json")) ?? {}, runner);
  const usesScripts = typed.some((word) => /^(npm|pnpm|yarn|bun|--run)$/.test(basename(word)));
  const filesAmong = (words: string[]) =>
    words.flatMap((word) => (word === "make" ? MAKEFILES : [normalize(word)])).filter((path) => present.has(path));
  const found = new Set(filesAmong([...typed, ...(usesScripts ? scripts.flatMap(([, line]) => wordsOf(line)) : [])]));
  // A Makefile also names the sources that it builds, so only scripts are followed further.
  for (const path of found) {
    if (!path.endsWith(".sh") && !MAKEFILES.includes(path)) continue;
    const named = filesAmong(wordsOf(decodeText((await source.read(tree, path)) ?? new Uint8Array())));
    for (const each of named) if (/test|check|\.mk$/i.test(each)) found.add(each);
  }
  for (const path of [...present].filter((each) => !each.includes("/") && isRunnerConfig(each))) {
    const settings = runnerSettings(path, decodeText((await source.read(tree, path)) ?? new Uint8Array()));
    const named = filesAmong(settings.replaceAll("<rootDir>/", "").match(/[\w./-]+/g) ?? []);
    for (const each of named) if (/setup|teardown|reporter|test/i.test(basename(each))) found.add(each);
  }
  found.delete("package.json");
  return [...found].sort();
}
