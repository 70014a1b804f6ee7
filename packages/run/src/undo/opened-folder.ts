import { chmodSync, constants, existsSync, lstatSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import { locate, type RawPath } from "./paths.js";
import { UNDO_FOLDER } from "./store.js";

const noteFor = (root: string) => userFolderPath("state", UNDO_FOLDER, `${sha256Hex(root)}.opened`);

/** Opens a read-only folder for one step. A note lets the next undo close it, should this one be killed. */
export function withFolderOpen<T>(root: string, folder: RawPath, work: () => T): T {
  const { mode } = lstatSync(locate(root, folder));
  writeFileSync(noteFor(root), `${mode} ${folder}\0`, { encoding: "latin1", mode: 0o600 });
  try {
    chmodSync(locate(root, folder), mode | constants.S_IWUSR);
    return work();
  } finally {
    closeOpenedFolder(root);
  }
}

export function closeOpenedFolder(root: string): void {
  const note = noteFor(root);
  if (!existsSync(note)) return;
  const [, mode, folder] = /^(\d+) (.+)\0$/s.exec(readFileSync(note, "latin1")) ?? [];
  const location = folder === undefined ? undefined : locate(root, folder);
  const isOpen =
    location && lstatSync(location, { throwIfNoEntry: false })?.mode === (Number(mode) | constants.S_IWUSR);
  if (isOpen) chmodSync(location, Number(mode));
  unlinkSync(note);
}
