// Reading every file is most of what a check adds on a large project. So the index that we made last time is kept, and
// git skips a file that we have read ourselves and whose size, times and inode have not moved since.
import {
  closeSync,
  copyFileSync,
  fstatSync,
  openSync,
  readFileSync,
  renameSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, metadataCanMislead, sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import type { Git } from "@counterfoil/exec";
import { nulSeparated } from "./git.js";
import type { Repository } from "./repository.js";

/** `cache prune` tends this folder. */
const FOLDER = "results";
/** Git compares whole seconds, and some file systems count in twos. */
const SETTLING_SECONDS = 3;
/** An entry's record as `ls-files --stage -t` gives it, and then what `--debug` adds. */
const ENTRY = /([^\0]*)\0 {2}ctime: (\d+):\d+\n.*\n.*\n.*\n.*\n/gy;

/** The user's own settings could have git overlook a time or an inode. */
export const EXACT_STAT = ["-c", "core.trustctime=true", "-c", "core.checkStat=default"];

const nameFor = ({ root }: Repository) => `index-${sha256Hex(root)}`;

/** An index from an earlier reading of the folder. */
export interface Recalled {
  /** Each record, and whether git would notice any write to its file since then. */
  records: Map<string, boolean>;
  /** The names whose files may have been written since then. Undefined if git cannot tell. */
  moved(): Promise<string[] | undefined>;
}

/** Writes the kept index to `index`. It only saves time, so with any fault there is none. */
export async function recallIndex(git: Git, repository: Repository, index: string): Promise<Recalled | undefined> {
  const [witness, records] = [`${index}-recalled`, new Map<string, boolean>()];
  const readAt = copyKept(repository, witness);
  if (readAt === undefined) return undefined;
  const asWitness = git.with({ GIT_INDEX_FILE: witness });
  const { ok, stdout } = await asWitness.attempt(["ls-files", "-z", "--stage", "-t", "--debug"]);
  let parsed = 0;
  for (const { 0: whole, 1: record = "", 2: ctime } of stdout.matchAll(ENTRY)) {
    records.set(record, record.startsWith("H ") && Number(ctime) < readAt / 1000 - SETTLING_SECONDS);
    parsed += whole.length;
  }
  if (!ok || parsed !== stdout.length) return undefined;
  copyFileSync(witness, index);
  async function moved() {
    const listed = await asWitness.attempt([...EXACT_STAT, "diff-files", "-z", "--name-only", "--ignore-submodules"]);
    return listed.ok ? nulSeparated(listed.stdout) : undefined;
  }
  return { records, moved };
}

/** Returns when the kept index's reading began. */
function copyKept(repository: Repository, target: string): number | undefined {
  try {
    if (metadataCanMislead(repository.root)) return undefined;
    const kept = openSync(userFolderPath("cache", FOLDER, nameFor(repository)), "r");
    try {
      writeFileSync(target, readFileSync(kept));
      return fstatSync(kept).mtimeMs;
    } finally {
      closeSync(kept);
    }
  } catch {
    return undefined;
  }
}

export function keepIndex(repository: Repository, index: string, readAt: number): void {
  try {
    const path = join(ensureUserFolder("cache", FOLDER), nameFor(repository));
    const draft = `${path}.${process.pid}`;
    copyFileSync(index, draft);
    utimesSync(draft, readAt / 1000, readAt / 1000);
    renameSync(draft, path);
  } catch {
    // The next check reads every file.
  }
}
