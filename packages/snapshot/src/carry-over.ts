import {
  CTIME,
  type Folder,
  namesOf,
  ROW_BYTES,
  type Snapshot,
  STAT_FIELDS,
  sliceRows,
  type Table,
  tableOver,
  UNKNOWN,
} from "./model.js";
import { hadSettled } from "./trust.js";
import type { Walk } from "./walk.js";

/** A table for the walk's files, holding whatever an earlier snapshot knew of them and can vouch for. */
export function carryOver({ folders, rows }: Walk, previous: Snapshot | undefined): Table {
  const table = tableOver(new SharedArrayBuffer(rows * ROW_BYTES), 0, rows);
  if (!previous) return table;
  for (const folder of folders.values()) {
    const earlier = previous.folders.get(folder.path);
    if (earlier) copyFolder(earlier, previous.table, folder, table);
  }
  for (let row = 0; row < rows; row++) {
    if (!hadSettled(table.stats[row * STAT_FIELDS + CTIME] ?? 0, previous.takenAtMs)) table.states[row] = UNKNOWN;
  }
  return table;
}

function copyFolder(earlier: Folder, source: Table, folder: Folder, target: Table): void {
  const copy = (from: number, to: number, count: number) => {
    const [read, write] = [sliceRows(source, earlier.first + from, count), sliceRows(target, folder.first + to, count)];
    write.stats.set(read.stats);
    write.digests.set(read.digests);
    write.states.set(read.states);
  };
  if (earlier.names === folder.names) {
    copy(0, 0, folder.count);
    return;
  }
  const earlierRows = new Map(namesOf(earlier).map((name, row) => [name, row]));
  namesOf(folder).forEach((name, row) => {
    const from = earlierRows.get(name);
    if (from !== undefined) copy(from, row, 1);
  });
}
