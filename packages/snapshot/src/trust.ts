/** The kernel stamps files from a clock that ticks at most this far behind. */
const TICK_MS = 50;
const COARSEST_STAMP_MS = 2000;

/** Whether any write after `takenAtMs` must have given the file a ctime other than this one. */
export function hadSettled(ctimeMs: number, takenAtMs: number): boolean {
  if (ctimeMs < takenAtMs - TICK_MS - COARSEST_STAMP_MS) return true;
  return ctimeMs % 10 !== 0 && ctimeMs < takenAtMs - TICK_MS;
}
