import { isUtf8 } from "node:buffer";
import { memoize } from "@counterfoil/core/internal";
import { createMatcher } from "@counterfoil/scope/internal";
import { parseSource, type SourceFile } from "@counterfoil/syntax";
import { DEFAULT_TEST_PATTERNS, type Source } from "@counterfoil/trial";

/** One version of a project's files, each read and parsed at most once. */
export interface Project {
  paths: readonly string[];
  has(path: string): boolean;
  /** Whether the path is that of a test, or of its data. */
  isTest(path: string): boolean;
  /** Empty if there is no such file. */
  text(path: string): Promise<string>;
  /** Whether writing `text` back gives the file's own bytes. */
  isUtf8(path: string): Promise<boolean>;
  parse(path: string): Promise<SourceFile | undefined>;
}

export async function openProject(source: Source, tree: string, tests?: readonly string[]): Promise<Project> {
  const { paths, read } = await source.files(tree);
  const known = new Set(paths);
  const bytes = memoize(async (path: string) => Buffer.from((await read(path)) ?? []));
  const text = memoize(async (path: string) => (await bytes(path)).toString());
  return {
    paths,
    has: (path) => known.has(path),
    isTest: createMatcher(tests ?? DEFAULT_TEST_PATTERNS),
    text,
    isUtf8: async (path) => isUtf8(await bytes(path)),
    parse: memoize(async (path: string) => parseSource(path, await text(path))),
  };
}
