import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { couldNot, ensureUserFolder, sha256Hex, userFolderPath, withLock } from "@counterfoil/core/internal";
import { type OpenWork, openWorkSchema, parseDocument } from "@counterfoil/receipts/internal";

/**
 * A folder has at most one open `begin`, and beside it one record for its agents' turns.
 * A turn that is still open when another session takes that record is set aside, in a slot of its session's own.
 */
export type Slot = "begin" | "turn" | `turn-${string}`;

export const asideSlot = (session: string): Slot => `turn-${sha256Hex(session).slice(0, 16)}`;

/** The slot that holds a session's turn. */
export const turnSlot = (root: string, session: string): Slot =>
  hasRecord(root, asideSlot(session)) ? asideSlot(session) : "turn";

/** Every slot that may hold a record, those set aside first. The caller holds the lock. */
export function slotsOf(root: string): Slot[] {
  const aside = readdirSync(workFolder(root)).flatMap((name) => /^turn-(\w+)\.json$/.exec(name)?.[1] ?? []);
  return [...aside.map((id): Slot => `turn-${id}`), "turn", "begin"];
}

/**
 * The record is kept twice, so that the loss of the state folder is noticed as a lost baseline
 * rather than taken for no work at all.
 */
const COPIES = ["state", "cache"] as const;

export const WORK_FOLDER = "work";

export const workFolder = (root: string) => userFolderPath("state", WORK_FOLDER, sha256Hex(root));

const copiesOf = (root: string, slot: Slot) =>
  COPIES.map((kind) => userFolderPath(kind, WORK_FOLDER, sha256Hex(root), `${slot}.json`));

export function withWorkLock<T>(root: string, work: () => T | Promise<T>): Promise<T> {
  return withLock(join(ensureUserFolder("state", WORK_FOLDER, sha256Hex(root)), "lock"), work);
}

/** Undefined if there is none, or none that is whole. */
export function readRecord(root: string, slot: Slot): OpenWork | undefined {
  for (const path of copiesOf(root, slot)) {
    const parsed = existsSync(path) ? parseDocument(openWorkSchema, readFileSync(path)) : undefined;
    if (parsed?.ok && parsed.value.root === root) return parsed.value;
  }
  return undefined;
}

export const hasRecord = (root: string, slot: Slot) => copiesOf(root, slot).some((path) => existsSync(path));

/** Whether `begin`, or that session of an agent, has opened work on the folder with this real path. */
export function isWatched(root: string, session?: string): boolean {
  if (hasRecord(root, "begin")) return true;
  if (session === undefined) return false;
  const turn = readRecord(root, turnSlot(root, session))?.turn;
  return turn !== undefined && [turn.session, ...turn.working].includes(session);
}

/** The scope of the open `begin` on the folder with this real path, if there is one. */
export function begunScope(root: string): OpenWork["rules"]["scope"] | undefined {
  return readRecord(root, "begin")?.rules.scope;
}

/** The caller holds the lock. Readers need none. */
export function writeRecord(slot: Slot, record: OpenWork): void {
  for (const kind of COPIES) {
    try {
      const path = join(ensureUserFolder(kind, WORK_FOLDER, sha256Hex(record.root)), `${slot}.json`);
      writeFileSync(`${path}.draft`, JSON.stringify(record), { mode: 0o600 });
      renameSync(`${path}.draft`, path);
    } catch (error) {
      if (kind === "state") throw couldNot("record the open work", error);
    }
  }
}

export function removeRecord(root: string, slot: Slot): void {
  for (const path of copiesOf(root, slot).reverse()) if (existsSync(path)) rmSync(path);
}
