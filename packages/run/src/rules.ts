import { relative } from "node:path";
import { realLocation, UsageError } from "@counterfoil/core/internal";
import { type Config, type OpenWork, receiptsFolderFor } from "@counterfoil/receipts/internal";
import { createMatcher } from "@counterfoil/scope/internal";

const SKIPPED_PACKAGE_FOLDERS = ["node_modules", ".venv"];

/** Whatever is left out comes from the folder's `counterfoil.json`. `declare` replaces its list; the others add. */
export interface WatchOptions {
  /** The folder to watch. Default: the current one. */
  dir?: string;
  /** What the work is meant to do. */
  task?: string;
  /** The paths that may change. An empty list allows nothing. */
  declare?: readonly string[];
  deny?: readonly string[];
  /** Paths whose changes are noted, not judged. */
  ignore?: readonly string[];
  /** Skipped folder names to watch after all: `node_modules`, `.venv` or `.git`. */
  watch?: readonly string[];
  /** Regular expressions for further text to mask. */
  redact?: readonly string[];
  /** The receipts folder. Default: `receipts` in the current directory. */
  out?: string;
  rehash?: boolean;
  /** Keeps the earlier bytes, for `undoReceipt` and `diffReceipt`. */
  undoable?: boolean;
  onProgress?: (filesDone: number, files: number) => void;
}

export type Rules = OpenWork["rules"];

/** Fixes the rules before the work starts, so that the work cannot change them. The task is not yet redacted. */
export function settleRules(options: WatchOptions, config: Config, defaultOut = "receipts"): Rules {
  const joined = (key: "deny" | "ignore" | "watch" | "redact") => [
    ...new Set([...(config[key] ?? []), ...(options[key] ?? [])]),
  ];
  const patterns = (list: readonly string[]) => list.filter((pattern) => pattern.trim() !== "");
  const declare = options.declare ?? config.declare;
  const [deny, ignore] = [patterns(joined("deny")), patterns(joined("ignore"))];
  createMatcher([...(declare ?? []), ...deny, ...ignore]);
  // To deny what is never looked at would be an empty promise.
  const denied = SKIPPED_PACKAGE_FOLDERS.filter((name) => deny.some((each) => each.split(/[/{,}]/).includes(name)));
  const watch = [...new Set([...joined("watch").map(watchable), ...denied])];
  return {
    task: options.task ?? "",
    out: realLocation(options.out ?? receiptsFolderFor(options.dir ?? ".", config, defaultOut)),
    scope: { declare: declare ? patterns(declare) : null, deny, ignore, watch },
    redact: joined("redact"),
    rehash: options.rehash ?? config.rehash ?? false,
    undoable: options.undoable ?? config.undoable ?? false,
  };
}

function watchable(typed: string): string {
  const name = typed.trim().replace(/^\.\/|\/$/g, "");
  if (name === ".git" || SKIPPED_PACKAGE_FOLDERS.includes(name)) return name;
  throw new UsageError("usage", `watch takes node_modules, .venv or .git, not "${typed}"; all else is watched already`);
}

export const isPromised = ({ scope }: Pick<Rules, "scope">) => scope.declare !== null || scope.deny.length > 0;

/** A path as short as the caller can use: relative if it lies beneath the current directory. */
export function forCaller(path: string): string {
  try {
    const short = relative(".", path);
    return short.startsWith("..") ? path : short;
  } catch {
    // The watched command removed the current directory.
    return path;
  }
}
