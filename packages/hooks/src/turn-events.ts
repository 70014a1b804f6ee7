import { printable } from "@counterfoil/core";
import { endTurn, startSession, startTurn, type TurnEvent, verdictLine } from "@counterfoil/run";
import type { Protocol } from "./agents.js";
import type { HookEvent } from "./event.js";
import { SEND_BACK_OPENING, sendBackReason } from "./messages.js";

const MAX_NAMES = 10;

/** Answers the events that read the tree. */
export async function answerTurnEvent(protocol: Protocol, event: HookEvent, turn: TurnEvent) {
  const { moment, prompt, aborted } = event;
  if (moment === "session_start") await startSession(turn);
  if (moment === "prompt" && !prompt.trimStart().startsWith(SEND_BACK_OPENING)) await startTurn(turn, prompt);
  if (moment !== "stop" && moment !== "session_end") return {};

  const ended = await endTurn(turn, moment === "session_end" ? "left" : aborted ? "aborted" : "stopped");
  if (!ended) return {};
  const { receipt, path } = ended;
  if (ended.sendBack) return { reply: protocol.sendBack(sendBackReason(receipt, path)), receipt: path };
  if (receipt.status !== "fail" || moment !== "stop") return { receipt: path };
  const verdict = printable(`Counterfoil: [FAIL] ${verdictLine(receipt, MAX_NAMES)}. See ${path}`);
  return { reply: protocol.tell?.(verdict), receipt: path };
}
