import type { WatchOptions } from "@counterfoil/run";
import type { Flags, FlagValues } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { patternsOf, RECEIPT_FLAGS, SCOPE_FLAGS } from "../shared-flags.js";

export const REDACT_FLAG = {
  redact: {
    value: "REGEX",
    repeats: true,
    help: "More text to mask in the receipt, besides the secrets that are always masked",
  },
} as const satisfies Flags;

export const WATCH_FLAGS = {
  task: { value: "TEXT", help: "What the work is meant to do" },
  ...SCOPE_FLAGS,
  ignore: { value: "PATTERNS", repeats: true, help: "Paths whose changes are listed, but never fail the verdict" },
  watch: { value: "NAME", repeats: true, help: "Also watch node_modules, .venv or .git" },
  dir: { value: "DIR", help: "The folder to watch (default: the current one)" },
  out: RECEIPT_FLAGS.out,
  ...REDACT_FLAG,
  rehash: { help: "Read every file, even if its size and times are unchanged" },
  undoable: { help: "Keep a copy of the files as they were, for undo and diff" },
} as const satisfies Flags;

export async function watchOptions(flags: FlagValues<typeof WATCH_FLAGS>): Promise<WatchOptions> {
  const { task, dir, out, redact, rehash, undoable } = flags;
  const [declare, deny, ignore, watch] = [flags.declare, flags.deny, flags.ignore, flags.watch].map(patternsOf);
  const onProgress = await progressBar("files");
  return { task, declare, deny, ignore, watch, dir, out, redact, rehash, undoable, onProgress };
}
