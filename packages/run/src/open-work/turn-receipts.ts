import { relative } from "node:path";
import type { RunReceipt } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { type Draft, draftReceipt, storeReceipt } from "../receipt.js";
import { betweenFindings } from "./between-turns.js";
import type { Place } from "./observe-turn.js";
import type { TurnRecord } from "./turn-rules.js";

const MESSAGE_LENGTH = 10_000;

type Finding = RunReceipt["findings"][number];

const INTERRUPTED = {
  code: "turn_interrupted",
  message: "The turn sent no stop event, so it was judged later. Edits that others made meanwhile are in it too.",
};
const BACKGROUND = {
  code: "background_work",
  message: "Work that the turn started outlasted its stop. Edits that others made meanwhile are in it too.",
};
const SHARED = {
  code: "folder_shared",
  message: "Another session was at work in this folder, so any of these changes may be its own.",
};
const CHECK_OWED = {
  code: "check_deferred",
  message: "The tests were not run on this tree. The session's next check takes in these changes.",
};
const UNCHECKED: Finding = {
  code: "turn_unchecked",
  severity: "error",
  message: "the turn ended before the tests were run on what it changed",
};

export interface Ending {
  /** No stop event marks the end. */
  late: boolean;
  /** The session goes on, so a later stop will check the tests. */
  checkFollows: boolean;
  lastMessage?: string;
  /** Another session is at work in the same folder. */
  isShared?: boolean;
}

/** Whether the folder has changed since its tests were last checked. */
export const owesCheck = ({ tests, seen }: Place) => !tests || tests.digest !== seen.after?.digest;

export function draftTurnReceipt(record: TurnRecord, place: Place, ending: Ending): Draft {
  const { root, started_at, turn } = record;
  const { seen, tests, entered } = place;
  const worktree = entered && relative(root, entered.root);
  const rules = { ...record.rules, task: `${record.rules.task}${worktree ? ` (in ${worktree})` : ""}` };
  const owed = turn.check_config !== undefined && owesCheck(place);
  const findings = [
    ...(entered ? [] : betweenFindings(record)),
    ...(tests?.findings ?? []),
    ...(owed && !ending.checkFollows ? [UNCHECKED] : []),
  ];
  const limitations = [
    ...(turn.waiting ? [BACKGROUND] : ending.late ? [INTERRUPTED] : []),
    ...(ending.isShared ? [SHARED] : []),
    ...(owed && ending.checkFollows ? [CHECK_OWED] : []),
  ];
  const draft = draftReceipt(rules, seen, { started_at, agent: turn.agent, findings, limitations });
  if (!turn.check_config) return draft;
  const said = ending.lastMessage && createRedactor({ patterns: rules.redact }).text(ending.lastMessage);
  const last_message = said?.slice(-MESSAGE_LENGTH).toWellFormed() ?? null;
  return { ...draft, extensions: { turn: { check_receipt: tests?.receipt ?? null, last_message } } };
}

/** Writes the watched folder's receipt, after one for each worktree that has something to show. */
export async function writeTurnReceipts(record: TurnRecord, places: Place[], ending: Ending) {
  const written = [];
  for (const place of places) {
    const draft = draftTurnReceipt(record, place, ending);
    const isIdle = draft.changes.length + draft.findings.length + record.turn.blocks === 0;
    if (place.entered && isIdle) continue;
    written.push({ ...(await storeReceipt(draft, record.rules, place.seen)), root: place.root, tests: place.tests });
  }
  return written;
}
