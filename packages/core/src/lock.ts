import { existsSync, lstatSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { CounterfoilError, couldNot, errorCode } from "./errors.js";
import { attempt, pidSpace, startOf } from "./process-identity.js";

const WAIT_MS = 120_000;
/** An owner on another machine or in another container cannot be asked whether it lives. */
const FOREIGN_STALE_MS = 10_000;
const UNSIGNED_STALE_MS = 2000;

/**
 * Runs `work` while holding the lock file at `path`. The file names its owner, so the lock of a killed process is
 * taken over at once, and that of a busy one is not, where a lock that goes by age alone would get both wrong.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + WAIT_MS; !acquire(path); ) {
    // Under a second lock, so that of two who saw it abandoned, the slower cannot remove the quicker's new one.
    if (isAbandoned(path)) await withLock(`${path}.break`, () => isAbandoned(path) && rmSync(path, { force: true }));
    else if (Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 20));
    else throw new CounterfoilError("lock_timeout", `${path} stays locked; if no Counterfoil is running, remove it`);
  }
  try {
    return await work();
  } finally {
    if (existsSync(path)) unlinkSync(path);
  }
}

function acquire(path: string): boolean {
  try {
    writeFileSync(path, `${process.pid} ${startOf(process.pid)} ${pidSpace()}`, { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    if (errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT") rmSync(path, { force: true });
    throw couldNot(`create ${path}`, error);
  }
}

function isAbandoned(path: string): boolean {
  const read = () => attempt(() => (lstatSync(path).isFile() ? readFileSync(path, "utf8") : ""));
  const owner = read();
  const age = Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CounterfoilError("not_a_file", `${path} is a folder, where a lock file belongs; remove it`);
  }
  const [pid, start, space] = owner?.split(" ") ?? [];
  if (space !== pidSpace()) return age > (space ? FOREIGN_STALE_MS : UNSIGNED_STALE_MS);
  // An owner that let go and ended just now is dead too, but the file is then another's.
  return startOf(Number(pid)) !== start && read() === owner;
}
