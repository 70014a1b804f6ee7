// A limit on each process would miss their sum, root is exempt from the one on their number, and few users may make a
// control group. So we count.
import { totalmem } from "node:os";

export const METER_MS = 200;
const MAX_PROCESSES = 512;
const [GIB, PAGE_BYTES] = [2 ** 30, 4096];

export function isOverCap(members: readonly { pages: number }[]): boolean {
  const share = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 4;
  const held = members.reduce((sum, { pages }) => sum + pages * PAGE_BYTES, 0);
  return members.length > MAX_PROCESSES || held > Math.min(4 * GIB, Math.max(GIB, share));
}
