import { constants } from "node:fs";
import { sha256Hex } from "@counterfoil/core";
import {
  asBuffer,
  DIGEST_BYTES,
  type Folder,
  GONE,
  MODE,
  namesOf,
  type Snapshot,
  STAT_FIELDS,
  sameFiles,
  sliceRows,
  type Table,
} from "./model.js";
import { childPath, onDisk, sortByBytes } from "./names.js";
import { isSource, type SourceRules } from "./source-rules.js";
import type { Walk } from "./walk.js";

const HEX_LENGTH = DIGEST_BYTES * 2;

type NameTest = (name: string) => boolean;

/**
 * A digest of each folder's own files, then one of those; docs/reference/formats.md defines both.
 * The two levels let a small change cost little: only the folders that moved are digested again.
 */
export function digestTree(
  { folders, rules }: Walk,
  table: Table,
  previous: Snapshot | undefined,
  omit?: NameTest,
): string {
  const withSource: Folder[] = [];
  for (const folder of folders.values()) {
    const folderRules = rules.get(folder.path);
    if (!folderRules) continue;
    const earlier = previous?.folders.get(folder.path);
    const stands =
      previous &&
      earlier?.sourceKey === folder.sourceKey &&
      earlier.readable === folder.readable &&
      sameFiles(earlier, previous.table, folder, table);
    folder.sourceDigest = stands ? earlier.sourceDigest : digestFolder(folder, table, folderRules, omit);
    if (folder.sourceDigest !== null) withSource.push(folder);
  }
  const records = sortByBytes(withSource, ({ path }) => path).map(
    ({ path, sourceDigest }) => `${sourceDigest} ${path}\0`,
  );
  return sha256Hex(onDisk(records.join("")));
}

function digestFolder(folder: Folder, table: Table, rules: SourceRules, omit: NameTest | undefined): string | null {
  if (!folder.readable) return "0".repeat(HEX_LENGTH);
  const { stats, digests, states } = sliceRows(table, folder.first, folder.count);
  const prefix = rules.levels.length > 0 ? childPath(folder.path, "") : "";
  const hex = asBuffer(digests).toString("hex");
  let records = "";
  namesOf(folder).forEach((name, row) => {
    const kind = states[row] === GONE ? undefined : kindOf(stats[row * STAT_FIELDS + MODE] ?? 0);
    if (!kind || omit?.(name) || !isSource(rules, name, prefix + name)) return;
    records += `${kind} ${hex.slice(row * HEX_LENGTH, (row + 1) * HEX_LENGTH)} ${name}\0`;
  });
  return records === "" ? null : sha256Hex(onDisk(records));
}

function kindOf(mode: number): string | undefined {
  const type = mode & constants.S_IFMT;
  if (type === constants.S_IFLNK) return "link";
  if (type !== constants.S_IFREG && type !== 0) return undefined;
  return mode & constants.S_IXUSR ? "exec" : "file";
}
