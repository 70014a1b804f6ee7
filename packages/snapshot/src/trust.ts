import { statfsSync } from "node:fs";

/** The kernel stamps files from a clock that ticks at most this far behind. */
const TICK_MS = 50;
const COARSEST_STAMP_MS = 2000;

/** On these a write can leave every field of `stat` as it was. */
const [TMPFS, RAMFS, FAT, EXFAT] = [0x01021994, 0x858458f6, 0x4d44, 0x2011bab0];

/** Whether any write after `takenAtMs` must have given the file a ctime other than this one. */
export function hadSettled(ctimeMs: number, takenAtMs: number): boolean {
  if (ctimeMs < takenAtMs - TICK_MS - COARSEST_STAMP_MS) return true;
  return ctimeMs % 10 !== 0 && ctimeMs < takenAtMs - TICK_MS;
}

export function metadataCanMislead(root: string): boolean {
  return [TMPFS, RAMFS, FAT, EXFAT].includes(statfsSync(root).type >>> 0);
}
