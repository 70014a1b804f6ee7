import { decodeText } from "@counterfoil/core/internal";
import type { Harness } from "@counterfoil/runners";
import type { Source } from "./source.js";

/** Whether a path's difference between two trees can change which tests run, or how they are counted. */
export async function altersHarness(
  source: Source,
  harness: Harness,
  trees: [string, string],
  path: string,
): Promise<boolean> {
  if (harness.partOf(path, "") === undefined) return false;
  const [before, after] = await Promise.all(
    trees.map(async (tree) => harness.partOf(path, decodeText((await source.read(tree, path)) ?? new Uint8Array()))),
  );
  return before !== after;
}
