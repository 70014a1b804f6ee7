import { isCounterfoilError } from "@counterfoil/core";
import { type RunReceipt, runBreaches, type WrittenReceipt } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { type Observation, snapshotUnder } from "../observe.js";
import { draftReceipt, storeReceipt } from "../receipt.js";
import type { Rules } from "../rules.js";
import { ledgerBytes } from "../surroundings.js";
import { observeWork, openWork } from "./baselines.js";
import { readRecord, withWorkLock, writeRecord } from "./records.js";
import {
  configDigest,
  freshTurn,
  readTurn,
  rulesFromConfig,
  type TurnEvent,
  type TurnRecord,
  turnInForce,
} from "./turn-rules.js";

const MAX_BLOCKS = 3;
const MAX_SENT_BACK = 1000;
const TASK_LENGTH = 300;

const INTERRUPTED = {
  code: "turn_interrupted",
  message: "The turn sent no stop event, so it was judged later. Edits that others made meanwhile are in it too.",
};

/** The receipt of an earlier turn that sent no stop event, if one had to be judged first. */
type Overdue = WrittenReceipt<RunReceipt> | undefined;

/** Takes a first baseline, in case no prompt event follows. A repeated start changes nothing. */
export function startSession(event: TurnEvent): Promise<Overdue> {
  return withWorkLock(event.root, async () => {
    const stored = readTurn(event.root);
    const isRepeat = stored?.turn.session === event.session && stored.baseline !== null;
    return isRepeat ? undefined : restart(event, stored, undefined);
  });
}

/** Takes the turn's baseline, so that what the user edited since the last turn is not in it. */
export function startTurn(event: TurnEvent, prompt: string): Promise<Overdue> {
  return withWorkLock(event.root, async () => {
    const stored = readTurn(event.root);
    const isRepeat = stored?.turn.working.includes(event.session) && stored.turn.id === event.turnId;
    return isRepeat ? undefined : restart(event, stored, prompt);
  });
}

async function restart(event: TurnEvent, stored: TurnRecord | undefined, prompt: string | undefined): Promise<Overdue> {
  let overdue: Overdue;
  if (stored?.turn.working.length) {
    const seen = await observeWork(stored);
    if (seen.diff?.changes.length !== 0) overdue = await writeTurnReceipt(stored, seen, true);
  }
  const begun = readRecord(event.root, "begin");
  const { rules, fault } = begun ? { rules: begun.rules, fault: undefined } : configuredRules(event, stored);
  const asked = begun?.rules.task || createRedactor({ patterns: rules.redact }).text(prompt?.slice(0, 65_536) ?? "");
  const turn = { ...freshTurn(event, begun), working: prompt === undefined ? [] : [event.session] };
  const task = begun?.rules.task || asked.trim().slice(0, TASK_LENGTH).toWellFormed();
  openWork("turn", await snapshotUnder(event.root, rules), { ...rules, task }, turn);
  if (fault) throw fault;
  return overdue;
}

/** Within a session, only an edit to counterfoil.json between turns changes the rules: any other may be the agent's. */
function configuredRules({ root, session }: TurnEvent, stored?: TurnRecord): { rules: Rules; fault?: Error } {
  if (!stored || stored.turn.begun_at !== null) return { rules: rulesFromConfig(root) };
  const { working, config_sha256 } = stored.turn;
  const editedBetweenTurns = working.length === 0 && config_sha256 !== configDigest(root);
  if (stored.turn.session === session && !editedBetweenTurns) return { rules: stored.rules };
  try {
    return { rules: rulesFromConfig(root) };
  } catch (fault) {
    if (!isCounterfoilError(fault)) throw fault;
    return { rules: stored.rules, fault };
  }
}

export interface TurnEnd extends WrittenReceipt<RunReceipt> {
  /** True if the agent is to put its breaches right. The turn then stays open. */
  sendBack: boolean;
}

/**
 * Judges the turn from the disk and writes its receipt. Undefined if there is nothing new to judge.
 * `how` is `stopped` if the agent can still be sent back, `aborted` if it cannot, and `left` when its session ends.
 */
export function endTurn(event: TurnEvent, how: "stopped" | "aborted" | "left"): Promise<TurnEnd | undefined> {
  const { root, agent, session } = event;
  return withWorkLock(root, async () => {
    if (how === "left" && !readTurn(root)?.turn.working.includes(session)) return undefined;
    const record = turnInForce(event);
    const seen = await observeWork(record);
    const isRepeat = record.turn.judged && !record.turn.working.includes(session);
    if (isRepeat && seen.diff?.changes.length === 0) return undefined;

    const turn = { ...record.turn, agent, session };
    const written = await writeTurnReceipt({ ...record, turn }, seen, how === "left");
    const breached = runBreaches(written.receipt).map(({ path }) => path);
    const sendBack = how === "stopped" && breached.length > 0 && turn.blocks < MAX_BLOCKS;
    const others = turn.working.filter((each) => each !== session);
    if (sendBack) {
      const sent = { blocks: turn.blocks + 1, sent_back: breached.slice(0, MAX_SENT_BACK) };
      const ledger_bytes = ledgerBytes(record.rules.out);
      writeRecord("turn", { ...record, ledger_bytes, turn: { ...turn, ...sent, working: [...others, session] } });
    } else {
      const ended = { ...turn, working: others, judged: true, sent_back: [], config_sha256: configDigest(root) };
      openWork("turn", seen.after ?? (await snapshotUnder(root, record.rules)), record.rules, ended);
    }
    return { ...written, sendBack };
  });
}

function writeTurnReceipt({ rules, started_at, turn }: TurnRecord, seen: Observation, interrupted: boolean) {
  const account = { started_at, agent: turn.agent, limitations: interrupted ? [INTERRUPTED] : [] };
  return storeReceipt(draftReceipt(rules, seen, account), rules, seen);
}
