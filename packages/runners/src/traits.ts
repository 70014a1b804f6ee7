// Questions about the runners as a whole, so that no other package lists them.
import { ecosystemOf, RUNNERS, runnerNamed } from "./registry.js";
import type { TestResult } from "./results.js";
import type { BuildCache, Environment, Tree } from "./runner.js";

/** Whether a test can be run without the rest of its suite. */
export const isSelectable = ({ runner, file }: TestResult): boolean =>
  file !== undefined && runnerNamed(runner)?.selects === true;

/** Whether an edit to a test file, outside its tests, can affect a test in another file that never imports it. */
export function isSharedEdit(path: string, edited: string, { runner, file }: TestResult): boolean {
  return file !== undefined && runnerNamed(runner)?.sharesWith?.(path, file, edited) === true;
}

/** Whether a test may have run code that is missing from the list of what its run loaded. */
export const hidesLoads = ({ runner }: TestResult): boolean => runnerNamed(runner)?.hidesLoads === true;

/** Whether a runner compiles what it tests. */
export const isCompiling = (runner: string): boolean => ecosystemOf(runner)?.compiles === true;

/** Whether a runner sets this variable for its tests. */
export const isRunnerVariable = (name: string): boolean => RUNNERS.some(({ outerEnv }) => outerEnv?.test(name));

/** The caches that the runners of this project would use. */
export function buildCaches(tree: Tree, { dir, root }: { dir: string; root: string }, env: Environment): BuildCache[] {
  return RUNNERS.flatMap(({ cache }) => cache?.({ tree, dir, root, env }) ?? []);
}
