import { statSync } from "node:fs";
import { join } from "node:path";
import { readBounded, sha256Hex } from "@counterfoil/core";
import { type OpenWork, readConfig } from "@counterfoil/receipts";
import { isPromised, type Rules, settleRules } from "../rules.js";
import { readRecord } from "./records.js";

/** Who sent a hook's event, and about which folder. */
export interface TurnEvent {
  /** The watched folder's real path. */
  root: string;
  agent: string;
  session: string;
  /** The agent's own id for the turn, where it has one. */
  turnId?: string;
}

export type TurnRecord = OpenWork & Required<Pick<OpenWork, "turn">>;

export function readTurn(root: string): TurnRecord | undefined {
  const record = readRecord(root, "turn");
  return record?.turn && { ...record, turn: record.turn };
}

export function configDigest(root: string): string | null {
  const path = join(root, "counterfoil.json");
  try {
    return statSync(path).isFile() ? sha256Hex(readBounded(path, 2 ** 30)) : null;
  } catch {
    // Whatever the agent made of it, the turn must still close.
    return null;
  }
}

export function rulesFromConfig(root: string): Rules {
  return settleRules({ dir: root }, readConfig(root), join(root, "receipts"));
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
  const { root } = event;
  const [stored, begun] = [readTurn(root), readRecord(root, "begin")];
  if (stored && stored.turn.begun_at === (begun?.started_at ?? null)) return stored;
  if (stored?.turn.working.length) {
    if (!begun || isPromised(stored.rules)) return stored;
    return { ...stored, rules: begun.rules, turn: { ...stored.turn, begun_at: begun.started_at } };
  }
  if (begun) return { ...begun, turn: freshTurn(event, begun) };
  const unbegun = { schema_version: "counterfoil.open-work.v1", root, baseline: null } as const;
  const base = stored ?? { ...unbegun, started_at: new Date().toISOString() };
  return { ...base, rules: rulesFromConfig(root), turn: freshTurn(event) };
}
