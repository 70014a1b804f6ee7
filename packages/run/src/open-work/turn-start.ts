import { existsSync } from "node:fs";
import { isCounterfoilError } from "@counterfoil/core/internal";
import type { RunReceipt, WrittenReceipt } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { snapshotUnder } from "../observe.js";
import type { Rules } from "../rules.js";
import { KILLED_AFTER_MS } from "./at-work.js";
import { openWork } from "./baselines.js";
import { changedSince } from "./between-turns.js";
import { observeTurn } from "./observe-turn.js";
import { beginTests, dropKeptTrees, watchWorktree } from "./places.js";
import { asideSlot, readRecord, removeRecord, slotsOf, turnSlot, withWorkLock, writeRecord } from "./records.js";
import { writeTurnReceipts } from "./turn-receipts.js";
import {
  amendTurn,
  atWork,
  checkConfigOf,
  configDigest,
  freshTurn,
  readTurn,
  rulesFromConfig,
  type TurnEvent,
  type TurnRecord,
  turnInForce,
} from "./turn-rules.js";
import type { TurnTester } from "./turn-tester.js";

const TASK_LENGTH = 300;
const MAX_BETWEEN = 20;

/** The receipt of an earlier turn that sent no stop event, if one had to be judged first. */
type Overdue = WrittenReceipt<RunReceipt> | undefined;

export interface TurnStartOptions {
  /** The prompt is not the user's: it is a subagent's task, a notice from background work, or our own send-back. */
  continues?: boolean;
  tester?: TurnTester;
  /** Called with the paths that changed after the session's last turn was judged, if any did. */
  onBetween?(paths: string[]): void;
}

const ownTurn = ({ root, session }: TurnEvent) => readTurn(root, turnSlot(root, session));

/** Takes a first baseline, in case no prompt event follows. A repeated start changes nothing. */
export function startSession(event: TurnEvent, { tester }: Pick<TurnStartOptions, "tester"> = {}): Promise<Overdue> {
  return withWorkLock(event.root, async () => {
    const stored = ownTurn(event);
    const isRepeat = stored?.turn.session === event.session && stored.baseline !== null;
    return isRepeat ? undefined : restart(event, stored, undefined, { tester });
  });
}

/** Takes the turn's baseline, so that what the user edited since the last turn is not in it. */
export function startTurn(event: TurnEvent, prompt: string, options: TurnStartOptions = {}): Promise<Overdue> {
  return withWorkLock(event.root, async () => {
    const stored = ownTurn(event);
    const isOpen = stored?.turn.working.includes(event.session) || turnSlot(event.root, event.session) !== "turn";
    const isRepeat = isOpen && stored?.turn.id === event.turnId;
    if (!stored?.baseline || !(isRepeat || options.continues)) return restart(event, stored, prompt, options);
    const record = turnInForce(event);
    amendTurn(event, record, atWork(record, event));
    return undefined;
  });
}

async function restart(
  event: TurnEvent,
  stored: TurnRecord | undefined,
  prompt: string | undefined,
  { tester, onBetween }: TurnStartOptions,
): Promise<Overdue> {
  const { root, session } = event;
  const begun = readRecord(root, "begin");
  const own = stored?.turn.session === session ? stored : undefined;
  const owed = (stored?.turn.working.includes(session) ?? false) || turnSlot(root, session) !== "turn";
  const { fault, check_config, ...configured } = configuredRules(event, stored, owed);
  const rules = begun?.rules ?? configured.rules;
  // First, so that the open turns are judged up to a later moment than the new one starts from, and nothing is missed.
  const snapshot = await snapshotUnder(root, rules);
  const overdue = await judgeOpenTurns(event);
  if (!own && !owed) dropKeptTrees(root);

  const asked = begun?.rules.task || createRedactor({ patterns: rules.redact }).text(prompt?.slice(0, 65_536) ?? "");
  const task = begun?.rules.task || asked.trim().slice(0, TASK_LENGTH).toWellFormed();
  const between = own?.turn.judged && !owed ? await changedSince(own, snapshot, rules) : [];
  if (between.length > 0) onBetween?.(between);
  const turn: TurnRecord["turn"] = {
    ...freshTurn(event, begun),
    working: prompt === undefined ? [] : [session],
    check_config,
    between: between.slice(0, MAX_BETWEEN),
    worktrees: [],
  };
  const context = { root, rules, turn };
  // Retry a check that ran out of time, unless the files were edited since: the agent would be blamed for those edits.
  const last = own?.turn.tests;
  const ranOut = last?.digest === snapshot.digest && last.findings.some(({ code }) => code === "turn_unchecked");
  turn.tests = await beginTests(context, snapshot, { earlier: stored?.turn.tests, owed: owed || ranOut }, tester);
  for (const { root: worktree, tests: earlier } of own?.turn.worktrees ?? []) {
    if (existsSync(worktree)) turn.worktrees?.push(await watchWorktree(context, worktree, { earlier, owed }, tester));
  }
  removeRecord(root, asideSlot(session));
  await openWork("turn", snapshot, { ...rules, task }, turn);
  if (fault && !begun) throw fault;
  return overdue;
}

/**
 * Judges each turn that sent no stop event. Another session may have been killed or may still be at work,
 * so its turn is also set aside with its baseline, and is judged again if that session is heard from.
 */
async function judgeOpenTurns({ root, session }: TurnEvent): Promise<Overdue> {
  const written: WrittenReceipt<RunReceipt>[] = [];
  for (const slot of slotsOf(root)) {
    const record = readTurn(root, slot);
    if (!record) continue;
    const { working, waiting } = record.turn;
    if (working.length === 0 && slot !== asideSlot(session)) {
      if (slot !== "turn" && Date.now() - Date.parse(record.started_at) > KILLED_AFTER_MS) removeRecord(root, slot);
      continue;
    }
    const places = await observeTurn(record);
    if (waiting || places.some(({ seen }) => seen.diff?.changes.length !== 0 || seen.findings.length > 0)) {
      const checkFollows = record.turn.session === session;
      written.push(...(await writeTurnReceipts(record, places, { late: true, checkFollows })));
    }
    for (const other of working.filter((each) => each !== session)) {
      writeRecord(asideSlot(other), { ...record, turn: { ...record.turn, session: other, working: [] } });
    }
  }
  return written.find(({ receipt }) => receipt.status === "fail") ?? written.at(-1);
}

type Configured = { rules: Rules; check_config: TurnRecord["turn"]["check_config"]; fault?: Error };

/** Within a session, only an edit to counterfoil.json between turns changes the rules: any other may be the agent's. */
function configuredRules({ root, session }: TurnEvent, stored: TurnRecord | undefined, isOpen: boolean): Configured {
  const held = stored && { rules: stored.rules, check_config: stored.turn.check_config };
  const editedBetweenTurns = !isOpen && stored?.turn.config_sha256 !== configDigest(root);
  const holds = held && stored.turn.session === session && !editedBetweenTurns;
  if (holds && stored.turn.begun_at === null) return held;
  try {
    return { rules: rulesFromConfig(root), check_config: holds ? held.check_config : checkConfigOf(root) };
  } catch (fault) {
    const fallback = held ?? readRecord(root, "begin");
    if (!fallback || !isCounterfoilError(fault)) throw fault;
    return { rules: fallback.rules, check_config: held?.check_config, fault };
  }
}
