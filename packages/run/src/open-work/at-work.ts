import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { slotsOf, workFolder } from "./records.js";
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
