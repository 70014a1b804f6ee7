import { printable } from "@counterfoil/core";
import type { RunReceipt, WrittenReceipt } from "@counterfoil/receipts";
import { endTurn, startSession, startTurn, type TurnEvent, verdictLine } from "@counterfoil/run";
import type { Protocol } from "./agents.js";
import type { HookEvent } from "./event.js";
import { SEND_BACK_OPENING, sendBackReason } from "./messages.js";

const MAX_NAMES = 10;

/** Answers the events that read the tree. */
export async function answerTurnEvent(protocol: Protocol, event: HookEvent, turn: TurnEvent) {
  const { moment, prompt, aborted } = event;
  if (moment === "session_start") return announce(protocol, await startSession(turn));
  if (moment === "prompt") {
    return prompt.trimStart().startsWith(SEND_BACK_OPENING) ? {} : announce(protocol, await startTurn(turn, prompt));
  }
  const ended = await endTurn(turn, moment === "session_end" ? "left" : aborted ? "aborted" : "stopped");
  if (!ended) return {};
  const { receipt, path } = ended;
  if (ended.sendBack) return { reply: protocol.sendBack(sendBackReason(receipt, path)), receipt: path };
  return moment === "stop" ? announce(protocol, ended) : { receipt: path };
}

/** A failure that the agent will not be sent back for must not go by in silence. */
function announce(protocol: Protocol, written: WrittenReceipt<RunReceipt> | undefined) {
  if (!written) return {};
  const { receipt, path } = written;
  if (receipt.status !== "fail") return { receipt: path };
  const verdict = printable(`Counterfoil: [FAIL] ${verdictLine(receipt, MAX_NAMES)}. See ${path}`);
  return { reply: protocol.tell?.(verdict), receipt: path };
}
