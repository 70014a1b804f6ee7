import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  CounterfoilError,
  clearDraft,
  couldNot,
  decodeText,
  errorCode,
  readBounded,
  replaceFile,
} from "@counterfoil/core";

const MAX_BYTES = 16 * 1024 * 1024;

export interface SettingsEdit {
  ok: true;
  /** The file that was edited. */
  path: string;
  changed: boolean;
  dry_run: boolean;
  /** The file as it now is, or would be. Null if nothing is left of it. */
  text: string | null;
  notes: string[];
}

export function requireFolder(dir: string): void {
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new CounterfoilError("file_not_found", `there is no folder ${dir}`);
}

export const textOf = (path: string) => (existsSync(path) ? decodeText(readBounded(path, MAX_BYTES)) : undefined);

/** Makes the file at `path`, which held `before`, hold `text`. Undefined removes it. */
export function save(
  path: string,
  before: string | undefined,
  text: string | undefined,
  dryRun: boolean,
  notes: string[],
) {
  const changed = text !== before;
  try {
    if (!dryRun) clearDraft(path);
    if (changed && !dryRun && text !== undefined) {
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, existsSync(path) ? encodeLike(readFileSync(path), text) : text);
    } else if (changed && !dryRun) {
      rmSync(path);
      removeEmptyFolders(dirname(path));
    }
  } catch (error) {
    const failure = couldNot(`write ${path}`, error);
    if (errorCode(error) !== "attributes_not_kept") throw failure;
    throw new CounterfoilError(failure.code, `${path} was left as it is: ${failure.message}`);
  }
  return { ok: true, path, changed, dry_run: dryRun, text: text ?? null, notes } as const;
}

/** In the encoding, and with the byte order mark, that the file had. */
function encodeLike(original: Buffer, text: string): Buffer {
  const marked = `\ufeff${text}`;
  const forms = [Buffer.from(marked), Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16()];
  return forms.find((form) => original.subarray(0, 2).equals(form.subarray(0, 2))) ?? Buffer.from(text);
}

/** Up to the agent's own folder, whose name begins with a dot. */
function removeEmptyFolders(folder: string): void {
  if (readdirSync(folder).length > 0 || !lstatSync(folder).isDirectory()) return;
  rmdirSync(folder);
  if (!basename(folder).startsWith(".")) removeEmptyFolders(dirname(folder));
}
