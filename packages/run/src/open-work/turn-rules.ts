import { statSync } from "node:fs";
import { join } from "node:path";
import { readBounded, sha256Hex } from "@counterfoil/core/internal";
import { type OpenWork, readConfig } from "@counterfoil/receipts/internal";
import { isPromised, type Rules, settleRules } from "../rules.js";
import { readRecord, type Slot, turnSlot, writeRecord } from "./records.js";

/** Who sent a hook's event, and about which folder. */
export interface TurnEvent {
  /** The watched folder's real path. */
  root: string;
  agent: string;
  session: string;
  /** The agent's own id for the turn, where it has one. */
  turnId?: string;
  /** Where the agent is working, which may be in a git worktree of the watched folder. */
  cwd?: string;
  /** Names a subagent or a command that may outlive the agent's stop, for an agent that does not list those then. */
  started?: string;
}

export type TurnRecord = OpenWork & Required<Pick<OpenWork, "turn">>;

export function readTurn(root: string, slot: Slot): TurnRecord | undefined {
  const record = readRecord(root, slot);
  return record?.turn && { ...record, turn: record.turn };
}

export function configDigest(root: string): string | null {
  const path = join(root, "counterfoil.json");
  try {
    return statSync(path).isFile() ? sha256Hex(readBounded(path, 2 ** 30)) : null;
  } catch {
    // The turn must close even if the agent made the file unreadable.
    return null;
  }
}

export function rulesFromConfig(root: string): Rules {
  return settleRules({ dir: root }, readConfig(root), join(root, "receipts"));
}

export function checkConfigOf(root: string): TurnRecord["turn"]["check_config"] {
  const config = readConfig(root);
  return config["check-turns"] ? { ...config } : undefined;
}

export function freshTurn({ root, agent, session, turnId }: TurnEvent, begun?: OpenWork): TurnRecord["turn"] {
  const origin = { begun_at: begun?.started_at ?? null, config_sha256: configDigest(root) };
  return { agent, session, id: turnId ?? null, working: [], judged: false, blocks: 0, sent_back: [], ...origin };
}

/**
 * The record by which an event in the middle of a turn is judged. A scope that was promised when the turn began
 * holds to its end, so an agent gains nothing by editing counterfoil.json, or by running `begin` or `end`.
 */
export function turnInForce(event: TurnEvent): TurnRecord {
  const { root, session } = event;
  const [stored, begun] = [readTurn(root, turnSlot(root, session)), readRecord(root, "begin")];
  if (stored && stored.turn.begun_at === (begun?.started_at ?? null)) return stored;
  if (stored && (stored.turn.working.length > 0 || turnSlot(root, session) !== "turn")) {
    if (!begun || isPromised(stored.rules)) return stored;
    return { ...stored, rules: begun.rules, turn: { ...stored.turn, begun_at: begun.started_at } };
  }
  const check_config = stored ? stored.turn.check_config : checkConfigOf(root);
  const turn = { ...freshTurn(event, begun), check_config, tests: stored?.turn.tests };
  if (begun) return { ...begun, turn };
  const unbegun = { schema_version: "counterfoil.open-work.v1", root, baseline: null } as const;
  const base = stored ?? { ...unbegun, started_at: new Date().toISOString() };
  return { ...base, rules: rulesFromConfig(root), turn };
}

/** Changes the record in force. The caller holds the lock. */
export function amendTurn(event: TurnEvent, record: TurnRecord, change: Partial<TurnRecord["turn"]>): TurnRecord {
  const amended = { ...record, turn: { ...record.turn, ...change } };
  writeRecord(turnSlot(event.root, event.session), amended);
  return amended;
}

/** The turn's fields, updated to show that the event's session and anything that it started are at work. */
export function atWork({ turn }: TurnRecord, { session, started }: TurnEvent) {
  const running = [...new Set([...(turn.running ?? []), ...(started === undefined ? [] : [started])])];
  // A nested subagent may report its parent's id as its session.
  return { working: running.includes(session) ? turn.working : [...new Set([...turn.working, session])], running };
}

/** Whether the session is in the middle of a turn that has a scope or a check to meet. */
export function isUnderRules(event: TurnEvent): boolean {
  const { rules, turn } = turnInForce(event);
  return turn.working.includes(event.session) && (isPromised(rules) || turn.check_config !== undefined);
}
