import { relative, resolve } from "node:path";
import { findTests } from "@counterfoil/syntax";
import type { TestRef } from "./results.js";
import type { Run, Selection, Tree } from "./runner.js";
import { readText } from "./tree.js";

export function selectionOf(only: readonly TestRef[], dir: string): Selection {
  const selection: Selection = {};
  for (const { file, names = [] } of only) {
    const path = resolve(dir, file ?? "");
    if (file === undefined) continue;
    const list = selection[path] === undefined ? [] : selection[path];
    list?.push(names);
    selection[path] = names.length === 0 ? null : list;
  }
  return selection;
}

/** A warm runner asks for the same file thousands of times. */
const namesByTree = new WeakMap<Tree, Map<string, Promise<string[][]>>>();

/** The names of the tests that a file's source defines, a parent before its subtests. */
export function testNamesIn(path: string, { dir, tree }: Run): Promise<string[][]> {
  const known = namesByTree.get(tree) ?? new Map<string, Promise<string[][]>>();
  const read = async () => (await findTests(path, await readText(tree, relative(dir, path)))).map(({ names }) => names);
  const names = known.get(path) ?? read();
  namesByTree.set(tree, known.set(path, names));
  return names;
}

/** Rewrites what is selected in each matching file, given the tests that it defines. */
export async function restate(
  selection: Selection,
  run: Run,
  files: RegExp,
  rewrite: (list: string[][] | null, defined: string[][]) => string[][] | null,
): Promise<Selection> {
  const restated = { ...selection };
  for (const [path, list] of Object.entries(selection)) {
    if (files.test(path)) restated[path] = rewrite(list, await testNamesIn(path, run));
  }
  return restated;
}

/** Leaves out the matching files that this tree does not have. */
export function withoutAbsent(selection: Selection, { dir, tree }: Run, files: RegExp): Selection {
  const isThere = (path: string) => !files.test(path) || tree.paths.includes(relative(dir, path));
  return Object.fromEntries(Object.entries(selection).filter(([path]) => isThere(path)));
}
