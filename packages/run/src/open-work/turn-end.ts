import { join, relative } from "node:path";
import { type RunReceipt, runBreaches, type WrittenReceipt } from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { snapshotUnder } from "../observe.js";
import { ledgerBytes } from "../surroundings.js";
import { isShared } from "./at-work.js";
import { dropUnusedBaselines, openWork, storeBaseline } from "./baselines.js";
import { pathsChanged } from "./leave-out.js";
import { EARLY_CHANGE } from "./new-worktree.js";
import { hasOwnSession, observeTurn, type Place } from "./observe-turn.js";
import { type Entered, testedFolder, withEntered } from "./places.js";
import { removeRecord, turnSlot, withWorkLock } from "./records.js";
import { draftTurnReceipt, type Ending, writeTurnReceipts } from "./turn-receipts.js";
import { amendTurn, configDigest, readTurn, type TurnEvent, type TurnRecord, turnInForce } from "./turn-rules.js";
import type { TurnTester, TurnTests } from "./turn-tester.js";
import { madeFrom, worktreesInside } from "./worktrees.js";

const MAX_BLOCKS = 3;
const MAX_SENT_BACK = 1000;
const MAX_SAID = 20_000;

type How = "stopped" | "aborted" | "left";

export interface TurnEnd extends WrittenReceipt<RunReceipt> {
  /** True if the agent is to put its breaches right. The turn then stays open. */
  sendBack: boolean;
  /** Under `check-turns`, where the check of its tests stands. */
  tests?: TurnTests;
  /** The receipts of the git worktrees in which the turn worked. */
  worktrees?: (WrittenReceipt<RunReceipt> & { root: string; tests?: TurnTests })[];
}

export interface TurnEndOptions {
  /** What the agent says still runs. The turn then stays open, and the tests wait for a subagent's next stop. */
  background?: "commands" | "subagents";
  /** What the agent said last. Under `check-turns` the receipt keeps it, redacted. */
  lastMessage?: string;
  /** `lastMessage` starts with the messages of the turn's earlier stops. */
  isCumulative?: boolean;
  tester?: TurnTester;
}

/**
 * Judges the turn from the disk and writes its receipt. Undefined if there is nothing new to judge.
 * `how` is `stopped` if the agent can still be sent back, `aborted` if it cannot, and `left` when its session ends.
 */
export async function endTurn(event: TurnEvent, how: How, options: TurnEndOptions = {}): Promise<TurnEnd | undefined> {
  const { root } = event;
  const { tester, background } = options;
  const runsTests = tester !== undefined && how === "stopped" && background !== "subagents";
  const first = await withWorkLock(root, async () => {
    const look = await lookAt(event, how, tester);
    if (look?.record.turn.check_config && runsTests) return { look };
    return { ended: look && (await conclude(event, how, look, options)) };
  });
  if (!first.look || !tester) return first.ended;

  const { record, places } = first.look;
  let testsSendBack = false;
  for (const place of places) {
    if (!place.tests || !place.seen.after) continue;
    const done = { said: newWords(record, options), changed: [...pathsChanged(place.seen)] };
    const judged = await tester.judge(testedFolder(record, place.seen.after), place.tests, done);
    place.tests = judged.tests;
    testsSendBack ||= judged.sendBack;
  }
  return withWorkLock(root, async () => {
    const now = turnInForce(event);
    // If another event closed the turn meanwhile, add our receipt and leave the newer record alone.
    const superseded = now.baseline !== record.baseline;
    return conclude(event, how, { record: superseded ? record : now, places, testsSendBack, superseded }, options);
  });
}

/** Keeps what an agent has just said until it stops, for one whose stop event does not repeat that. */
export function noteSaid(event: TurnEvent, message: string): Promise<void> {
  return withWorkLock(event.root, () => {
    const record = turnInForce(event);
    const said = createRedactor({ patterns: record.rules.redact }).text(message).slice(-MAX_SAID).toWellFormed();
    if (record.turn.check_config) amendTurn(event, record, { said });
  });
}

function newWords({ turn: { heard = 0, said } }: TurnRecord, { lastMessage = said, isCumulative }: TurnEndOptions) {
  return isCumulative && lastMessage && lastMessage.length >= heard ? lastMessage.slice(heard).trim() : lastMessage;
}

interface Look {
  record: TurnRecord;
  places: Place[];
  testsSendBack?: boolean;
  superseded?: boolean;
}

async function lookAt(event: TurnEvent, how: How, tester: TurnTester | undefined): Promise<Look | undefined> {
  const { root, session } = event;
  const slot = turnSlot(root, session);
  const isOpen = slot !== "turn" || readTurn(root, slot)?.turn.working.includes(session);
  if (how === "left" && !isOpen) return undefined;
  let record = turnInForce(event);
  const made = worktreesInside(root).filter(
    (each) => madeFrom(each, record.started_at) && !hasOwnSession(each, record),
  );
  if (made.length > 0) record = amendTurn(event, record, { worktrees: await withEntered(record, made, tester) });
  const places = await observeTurn(record);
  const isRepeat = record.turn.judged && !isOpen && places.every(({ seen }) => seen.diff?.changes.length === 0);
  return isRepeat ? undefined : { record, places };
}

async function conclude(event: TurnEvent, how: How, look: Look, options: TurnEndOptions): Promise<TurnEnd | undefined> {
  const { root, agent, session } = event;
  const { places } = look;
  const { blocks, running = [] } = look.record.turn;
  const staysOpen = how !== "left" && (options.background !== undefined || running.length > 0);
  const turn = {
    ...look.record.turn,
    agent,
    session,
    waiting: how === "left" ? look.record.turn.waiting : staysOpen,
    heard: options.isCumulative ? options.lastMessage?.length : undefined,
    said: undefined,
    tests: places.at(-1)?.tests,
    worktrees: look.record.turn.worktrees?.map((entered) => ({
      ...entered,
      tests: (places.find((place) => place.root === entered.root) ?? entered).tests,
    })),
  };
  const record = { ...look.record, turn };
  const ending: Ending = {
    late: how === "left",
    checkFollows: options.background === "subagents" && staysOpen,
    lastMessage: newWords(look.record, options),
    isShared: isShared(root, session),
  };
  // A pass would come too early while the turn's work goes on.
  const hasNews = () =>
    blocks > 0 || places.some((place) => place.tests?.receipt || draftTurnReceipt(record, place, ending).findings[0]);
  const written = !staysOpen || hasNews() ? await writeTurnReceipts(record, places, ending) : [];

  const breached = written.flatMap(({ receipt, root: place }) =>
    [...runBreaches(receipt), ...receipt.findings.filter(({ code }) => code === EARLY_CHANGE)].map(({ path = "" }) =>
      relative(root, join(place, path)),
    ),
  );
  // Sent back, an agent would undo what may be the other session's work.
  const isWanted = (breached.length > 0 || look.testsSendBack === true) && !ending.isShared;
  const sendBack = how === "stopped" && isWanted && blocks < MAX_BLOCKS && !look.superseded;
  const others = turn.working.filter((each) => each !== session);
  if (sendBack || (staysOpen && !look.superseded)) {
    const sent = sendBack ? { blocks: blocks + 1, sent_back: breached.slice(0, MAX_SENT_BACK) } : {};
    const ledger_bytes = written.length > 0 ? ledgerBytes(record.rules.out) : record.ledger_bytes;
    amendTurn(event, { ...record, ledger_bytes }, { ...sent, working: [...others, session] });
  } else if (!look.superseded) {
    await close(event, { ...record, turn: { ...turn, working: others } }, places);
  }
  const home = written.pop();
  if (!home) return undefined;
  const { receipt, path, tests } = home;
  return { receipt, path, sendBack, ...(tests && { tests }), ...(written[0] && { worktrees: written }) };
}

/** Whatever happens next is measured from where the receipts ended. */
async function close({ root, session }: TurnEvent, { rules, turn }: TurnRecord, places: Place[]): Promise<void> {
  const slot = turnSlot(root, session);
  const shared = readTurn(root, "turn");
  if (slot !== "turn") removeRecord(root, slot);
  // The session that took the folder's record keeps it while it is at work.
  if (slot !== "turn" && shared?.turn.working.length) return dropUnusedBaselines(root);

  const worktrees = places.flatMap(({ entered, seen, tests }): Entered[] =>
    entered && seen.after
      ? [{ ...entered, baseline: storeBaseline(root, seen.after, rules), made_from: null, tests }]
      : [],
  );
  const ended = { judged: true, waiting: false, running: [], between: [], sent_back: [], worktrees };
  const snapshot = places.at(-1)?.seen.after ?? (await snapshotUnder(root, rules));
  await openWork("turn", snapshot, rules, { ...turn, ...ended, config_sha256: configDigest(root) });
}
