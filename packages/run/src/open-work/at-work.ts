import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { slotsOf, turnSlot, workFolder } from "./records.js";
import { readTurn } from "./turn-rules.js";

/** A turn that began this long ago belongs to a session that was killed. */
export const KILLED_AFTER_MS = 24 * 60 * 60 * 1000;

/** The agent whose turn is open in the folder with this real path, or in a folder above it. */
export function agentAtWork(folder: string): string | undefined {
  const records = existsSync(workFolder(folder)) ? slotsOf(folder).map((slot) => readTurn(folder, slot)) : [];
  const open = records.find(
    (record) => record?.turn.working.length && Date.now() - Date.parse(record.started_at) < KILLED_AFTER_MS,
  );
  return open?.turn.agent ?? (folder === dirname(folder) ? undefined : agentAtWork(dirname(folder)));
}

/** Whether another session has a turn of its own under way in this folder. The caller holds the lock. */
export function isShared(root: string, session: string): boolean {
  const others = slotsOf(root).filter((slot) => slot !== turnSlot(root, session));
  return others.some((slot) => readTurn(root, slot)?.turn.working.some((each) => each !== session));
}
