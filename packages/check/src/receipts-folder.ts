import { join, relative } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core/internal";
import { type Config, prepareReceiptsFolder, receiptsFolderFor } from "@counterfoil/receipts/internal";
import { listTrackedIgnored, type TrackedIgnored, treeDigest } from "@counterfoil/snapshot/internal";
import type { Source } from "@counterfoil/trial";

const OUR_NAMES =
  /(^|\/)(\d{8}T\d{6}Z-[0-9a-f]{8}\.(json|intoto\.jsonl)|ledger\.jsonl(\.sig)?|[0-9a-f]{64}\.(envelope|proposal)\.json|\.lock|\.pending)$/;

/** What a receipt records of a source, for `verify --against`. */
export interface SourceState {
  digest: string;
  /** Undefined outside a repository. */
  trackedIgnored: TrackedIgnored[] | undefined;
}

export interface ReceiptsFolder {
  out: string;
  /** From the project's folder, or null if it lies outside. */
  inside: string | null;
  /** Whether a path is one of the files that we write. Anything else in the folder is judged as usual. */
  holds(path: string): boolean;
  /** The tree digest that the project's folder would have if it held `tree`. */
  digestOf(source: Source, tree: string): Promise<string>;
  /** Of the project's folder as it is, or as it would be if it held `tree`. */
  stateOf(source: Source, tree?: string): Promise<SourceState>;
}

/** Settles the folder and checks that it can be written, before any test runs. `dir` is a real path. */
export function openReceiptsFolder(dir: string, given: string | undefined, config: Config): ReceiptsFolder {
  const out = given ?? (relative(".", receiptsFolderFor(dir, config)) || ".");
  prepareReceiptsFolder(out, { create: false });
  const real = realLocation(out);
  const folders = [real, receiptsFolderFor(dir, config, join(dir, "receipts"))];
  const inside = relativeInside(dir, real) || null;
  const stateOf = (source: Source, tree?: string) =>
    tree === undefined
      ? stateAt(source, dir, out, config.rehash)
      : source.inspect(tree, (copy) => stateAt(source, copy, inside ? join(copy, inside) : undefined));
  return {
    out,
    inside,
    stateOf,
    digestOf: async (source, tree) => (await stateOf(source, tree)).digest,
    holds: (path) => isReceiptsFile(dir, folders, path),
  };
}

export const isReceiptsFile = (dir: string, folders: string[], path: string) =>
  OUR_NAMES.test(path) && folders.some((each) => !relative(each, join(dir, path)).startsWith("../"));

async function stateAt(
  source: Source,
  dir: string,
  receiptsFolder: string | undefined,
  rehash = false,
): Promise<SourceState> {
  const [trackedIgnored, digest] = await Promise.all([
    source.isRepository ? listTrackedIgnored(dir, receiptsFolder) : undefined,
    treeDigest(dir, { receiptsFolder, cache: dir === source.dir && !rehash }),
  ]);
  return { digest, trackedIgnored };
}
