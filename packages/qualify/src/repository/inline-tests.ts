import { isUtf8 } from "node:buffer";
import { graftInlineTests, parseSource } from "@counterfoil/syntax";
import type { Source } from "@counterfoil/trial";

/** Whether a source file's language keeps tests beside the code. */
export const canHoldTests = (path: string) => path.endsWith(".rs");

/** The file in the tree `code`, with the tests that it has in the tree `tests`. Undefined if that changes nothing. */
export async function withTestsOf(source: Source, path: string, code: string, tests: string) {
  const [host, donor = Buffer.alloc(0)] = [await source.read(code, path), await source.read(tests, path)];
  if (!host || !isUtf8(host) || !isUtf8(donor)) return undefined;
  const grafted = await graftInlineTests(path, host.toString(), donor.toString());
  return grafted === host.toString() ? undefined : grafted;
}

/** Whether a file that the tree has is too large or too deep for its tests to be told from its code. */
export async function hidesItsTests(source: Source, path: string, tree: string): Promise<boolean> {
  const bytes = await source.read(tree, path);
  return bytes !== undefined && !(await parseSource(path, bytes.toString()));
}

/** For each file whose own tests changed: its new code with the old tests, and its old code with the new tests. */
export async function splitInlineTests(source: Source, base: string, fixed: string, paths: readonly string[]) {
  const code: Record<string, string> = {};
  const tests: Record<string, string> = {};
  for (const path of paths.filter(canHoldTests)) {
    const withOldTests = await withTestsOf(source, path, fixed, base);
    if (withOldTests === undefined) continue;
    const [before = "", after = ""] = [await source.read(base, path), await source.read(fixed, path)];
    code[path] = withOldTests;
    tests[path] = await graftInlineTests(path, before.toString(), after.toString());
  }
  return { code, tests };
}
