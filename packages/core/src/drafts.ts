import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { CounterfoilError, errorCode } from "./errors.js";
import { realLocation } from "./paths.js";

/** Well within the system's limit on a command line. */
const FILES_PER_PROCESS = 10_000;
const ATTRIBUTES = process.platform === "linux" ? ["--attributes-only", "--preserve=mode,xattr"] : ["-p"];

type Path = string | Buffer;

/**
 * Makes a draft of each regular file in `folder`, named by its place in the list, with its extended attributes and
 * access lists. Node can read neither, so one `cp` copies them for all. `fillDraft` then completes a draft.
 * Returns a reason for each file whose attributes could not be copied. The paths are absolute.
 */
export function makeDrafts(files: readonly Path[], folder: string): Map<number, string> {
  const links = join(folder, "originals");
  mkdirSync(links, { recursive: true, mode: 0o700 });
  // Through links, since an argument cannot hold a name that is not UTF-8.
  const names = files.map((file, index) => {
    symlinkSync(file, join(links, `${index}`));
    return `${index}`;
  });
  // Most commands start no process, and need not pay for loading this.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const failures = new Map<number, string>();
  for (let start = 0; start < names.length; start += FILES_PER_PROCESS) {
    const batch = names.slice(start, start + FILES_PER_PROCESS);
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: "C" };
    const { stderr, signal, status } = spawnSync("cp", ["-L", ...ATTRIBUTES, ...batch, ".."], { cwd: links, env });
    if (signal) throw new CounterfoilError("interrupted", `cp was ended by ${signal}`);
    const complaints = [...String(stderr).matchAll(/^cp: .*'(?:\.\.\/)?(\d+)'.*: (.+)$/gm)];
    for (const [, name, cause = ""] of complaints)
      if (cause !== "Operation not supported") failures.set(Number(name), cause.toLowerCase());
    // A cp without these options, as in BusyBox, names no file.
    if (status !== 0 && complaints.length === 0)
      for (const name of batch)
        failures.set(Number(name), "this cp cannot copy extended attributes; install coreutils");
  }
  rmSync(links, { recursive: true });
  return failures;
}

/**
 * Writes a draft's content, and gives it the owner of `original` and its mode, or `mode`.
 * With `mayDropIdleGroup`, a group that we are not in need not be kept if it has the same rights as everyone.
 * Throws `attributes_not_kept` if renaming the draft over `original` would change more than that.
 */
export function fillDraft(
  draft: string,
  original: Path,
  write: (draft: string) => void,
  { mode, mayDropIdleGroup = false }: { mode?: number; mayDropIdleGroup?: boolean } = {},
): void {
  const { uid, gid, nlink, mode: present } = lstatSync(original);
  if (nlink > 1) throw notKept("it has another name too (a hard link), which replacing it would split off");
  try {
    if (existsSync(draft)) chmodSync(draft, present | 0o200);
    else writeFileSync(draft, "", { mode: 0o600 });
    write(draft);
    const drafted = lstatSync(draft);
    const isIdle = (present & 0o2070) >> 3 === (present & 0o7);
    const isOurs = process.geteuid?.() === 0 || process.getgroups?.().includes(gid);
    const group = mayDropIdleGroup && isIdle && !isOurs ? drafted.gid : gid;
    if (drafted.uid !== uid || drafted.gid !== group) chownSync(draft, uid, group);
    // Last, since a write or a new owner clears the set-user-id bit.
    chmodSync(draft, (mode ?? present) & 0o7777);
  } catch (error) {
    throw errorCode(error) === "EPERM" ? notKept("only root could give a new file its owner and group") : error;
  }
}

/**
 * Writes a file so that it is wholly old or wholly new at any instant, and keeps its owner, mode and extended
 * attributes. A link is followed. The next call clears what a killed one left. Throws `attributes_not_kept`.
 */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const target = realLocation(path);
  const folder = draftFolderOf(target);
  const draft = join(folder, "0");
  const write = (file: string) => writeFileSync(file, content, { flush: true });
  clearDraft(target);
  try {
    mkdirSync(folder, { mode: 0o700 });
    if (existsSync(target)) {
      const failure = makeDrafts([target], folder).get(0);
      if (failure) throw notKept(`its attributes could not be copied (${failure})`);
      fillDraft(draft, target, write);
    } else write(draft);
    renameSync(draft, target);
  } finally {
    clearDraft(target);
  }
}

/** Removes what a killed `replaceFile` left beside a file. */
export function clearDraft(path: string): void {
  rmSync(draftFolderOf(realLocation(path)), { recursive: true, force: true });
}

const draftFolderOf = (target: string) => join(dirname(target), `.counterfoil-draft-${basename(target)}`);
const notKept = (cause: string) => new CounterfoilError("attributes_not_kept", cause);
