import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  CounterfoilError,
  clearDraft,
  couldNot,
  decodeText,
  encodeLike,
  encodingFault,
  errorCode,
  readBounded,
  replaceFile,
} from "@counterfoil/core/internal";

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

/** For a file in any encoding. `save` puts back the bytes of the lines that this could not read. */
export const textOf = (path: string) => (existsSync(path) ? decodeText(readBounded(path, MAX_BYTES)) : undefined);

/** For a file whose meaning matters. Throws `invalid_settings` where some of it cannot be read. */
export function settingsTextOf(path: string): string | undefined {
  const fault = existsSync(path) ? encodingFault(readBounded(path, MAX_BYTES)) : undefined;
  if (fault)
    throw new CounterfoilError("invalid_settings", `${path}:${fault.line}: ${fault.message}. It was not changed`);
  return textOf(path);
}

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

/** Up to the agent's own folder, whose name begins with a dot. */
function removeEmptyFolders(folder: string): void {
  if (readdirSync(folder).length > 0 || !lstatSync(folder).isDirectory()) return;
  rmdirSync(folder);
  if (!basename(folder).startsWith(".")) removeEmptyFolders(dirname(folder));
}
