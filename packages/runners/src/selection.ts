import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { decodeText } from "@counterfoil/core";
import { findTests } from "@counterfoil/syntax";
import type { TestRef } from "./results.js";
import type { Selection } from "./runner.js";

/** Leaves out the files that this tree does not have. */
export function selectionOf(only: readonly TestRef[], dir: string): Selection {
  const selection: Selection = {};
  for (const { file, names = [] } of only) {
    const path = resolve(dir, file ?? "");
    if (file === undefined || !existsSync(path)) continue;
    const list = selection[path] === undefined ? [] : selection[path];
    list?.push(names);
    selection[path] = names.length === 0 ? null : list;
  }
  return selection;
}

/** The names of the tests that a file's source defines, a parent before its subtests. */
export async function testNamesIn(path: string): Promise<string[][]> {
  return (await findTests(path, decodeText(readFileSync(path)))).map(({ names }) => names);
}

/** Rewrites what is selected in each matching file, given the tests that it defines. */
export async function restate(
  selection: Selection,
  files: RegExp,
  rewrite: (list: string[][] | null, defined: string[][]) => string[][] | null,
): Promise<Selection> {
  const restated = { ...selection };
  for (const [path, list] of Object.entries(selection)) {
    if (files.test(path)) restated[path] = rewrite(list, await testNamesIn(path));
  }
  return restated;
}
