import { isJsonObject, parseJson } from "@counterfoil/core";
import type { RepositoryTask } from "@counterfoil/receipts";
import type { TestOptions } from "@counterfoil/trial";

export type Runner = Pick<RepositoryTask, "command" | "setup" | "junit" | "timeout">;

const RUNNER_KEYS = ["jest", "vitest", "mocha", "ava", "tap", "config"];

export const wordsOf = (text: string) => text.split(/[\s"'=;&|()]+/).filter(Boolean);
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
export function testScripts({ scripts }: Record<string, unknown>, runner: Runner): [name: string, line: string][] {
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
