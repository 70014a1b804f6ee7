import { namesOf, ROW_BYTES, type Snapshot, sliceRows, type Table, tableOver } from "./model.js";
import type { Walk } from "./walk.js";

/** A table for the walk's files, holding whatever an earlier snapshot knew of them. */
export function carryOver({ folders, rows }: Walk, previous: Snapshot | undefined): Table {
  const table = tableOver(new SharedArrayBuffer(rows * ROW_BYTES), 0, rows);
  if (!previous) return table;

  // Neighbours mostly stay neighbours, so a few long runs cover a whole tree.
  const runs: { from: number; to: number; count: number }[] = [];
  const add = (from: number, to: number, count: number) => {
    const last = runs.at(-1);
    if (last && last.from + last.count === from && last.to + last.count === to) last.count += count;
    else runs.push({ from, to, count });
  };
  for (const folder of folders.values()) {
    const earlier = previous.folders.get(folder.path);
    if (earlier?.names === folder.names) add(earlier.first, folder.first, folder.count);
    else if (earlier) {
      const earlierRows = new Map(namesOf(earlier).map((name, index) => [name, earlier.first + index]));
      namesOf(folder).forEach((name, index) => {
        const from = earlierRows.get(name);
        if (from !== undefined) add(from, folder.first + index, 1);
      });
    }
  }
  for (const { from, to, count } of runs) {
    const [read, write] = [sliceRows(previous.table, from, count), sliceRows(table, to, count)];
    write.stats.set(read.stats);
    write.digests.set(read.digests);
    write.states.set(read.states);
  }
  return table;
}
