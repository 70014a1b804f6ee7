import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmdirSync,
  unlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256Hex } from "./digest.js";
import { CounterfoilError, couldNot } from "./errors.js";
import { pidSpace, startOf } from "./process-identity.js";

/** An owner in another container cannot be asked whether it lives, and no work of ours lasts this long. */
const FOREIGN_STALE_MS = 7 * 24 * 60 * 60 * 1000;
const OWNED = /^counterfoil-[a-z]+-([0-9a-f]{4})(\d+)_([0-9a-f]{4})-\w{6}$/;

/** Short, since tests make sockets in a workspace, and a socket's path has a low limit. */
const brief = (text: string | undefined) => text && sha256Hex(text).slice(0, 4);

/**
 * A new private folder under `TMPDIR`, as a real path. Its name tells who owns it, so that the folders of killed
 * processes can be told from those in use. Each of those is handed to `remove` first.
 */
export function makeScratchFolder(purpose: string, remove: (folder: string) => void = removeFolder): string {
  try {
    const parent = realpathSync(tmpdir());
    const space = brief(pidSpace());
    const prefix = `counterfoil-${purpose}-`;
    for (const name of namesIn(parent)) {
      try {
        if (name.startsWith(prefix) && isAbandoned(parent, name, space)) remove(join(parent, name));
      } catch {
        // Another process is removing it too, or the next one will.
      }
    }
    return mkdtempSync(join(parent, `${prefix}${space}${process.pid}_${brief(startOf(process.pid)) ?? "none"}-`));
  } catch (error) {
    throw couldNot(`make a folder in ${tmpdir()}`, error);
  }
}

/** Some shared temporary folders can be written and not listed. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function isAbandoned(parent: string, name: string, ownSpace: string | undefined): boolean {
  const [, space, pid, start] = OWNED.exec(name) ?? [];
  const stats = lstatSync(join(parent, name));
  if (space === undefined || !stats.isDirectory() || stats.uid !== process.geteuid?.()) return false;
  return space === ownSpace ? brief(startOf(Number(pid))) !== start : Date.now() - stats.mtimeMs > FOREIGN_STALE_MS;
}

/** Never follows a link, and opens a read-only folder first. Throws `cleanup_failed` unless it is gone afterwards. */
export function removeFolder(folder: string | Buffer): void {
  const remove = (path: Buffer, isFolder: boolean): void => {
    if (!isFolder) return void unlinkSync(path);
    chmodSync(path, 0o700);
    for (const entry of readdirSync(path, { withFileTypes: true, encoding: "latin1" }))
      remove(Buffer.concat([path, Buffer.from(`/${entry.name}`, "latin1")]), entry.isDirectory());
    rmdirSync(path);
  };
  try {
    remove(Buffer.from(folder), lstatSync(folder).isDirectory());
  } catch (cause) {
    if (!existsSync(folder)) return;
    throw new CounterfoilError("cleanup_failed", `could not remove the workspace ${folder}; remove it by hand`, {
      cause,
    });
  }
}
