import { resolve } from "node:path";
import { endTurn, noteSaid, startSession, startTurn, type TurnEvent } from "@counterfoil/run/internal";
import { type Agent, PROTOCOLS, type Protocol } from "./agents.js";
import type { HookEvent } from "./event.js";
import { betweenTurnsNotice, type JudgedTurn, noticeLines, SEND_BACK_OPENING, sendBackReason } from "./messages.js";
import { ownCommand } from "./programs.js";
import { lastMessageIn } from "./transcript.js";
import { turnTester } from "./turn-check/lazy-tester.js";

const BACKGROUND_NOTICE = "<task-notification>";

/** Answers the events that read the tree. */
export async function answerTurnEvent(agent: Agent, event: HookEvent, turn: TurnEvent, self: string | undefined) {
  const protocol = PROTOCOLS[agent];
  const { moment, prompt, aborted, subagent, background, transcript } = event;
  if (moment === "response") return noteSaid(turn, event.lastMessage ?? "").then(() => ({}));
  const tester = turnTester(agent, turn.root);
  if (moment === "session_start") return announce(protocol, [await startSession(turn, { tester })]);
  if (moment === "prompt") {
    const isNotice = [SEND_BACK_OPENING, BACKGROUND_NOTICE].some((opening) => prompt.trimStart().startsWith(opening));
    const notes: string[] = [];
    const onBetween = (paths: string[]) => notes.push(betweenTurnsNotice(paths));
    const continues = isNotice || subagent !== undefined;
    return announce(protocol, [await startTurn(turn, prompt, { continues, tester, onBetween })], notes);
  }
  const how = moment === "session_end" ? "left" : aborted ? "aborted" : "stopped";
  const logged = agent === "copilot" && transcript !== undefined ? lastMessageIn(transcript) : undefined;
  const lastMessage = event.lastMessage ?? logged;
  const ended = await endTurn(turn, how, { background, lastMessage, isCumulative: agent === "gemini", tester });
  if (!ended) return {};
  const written = [...(ended.worktrees ?? []), ended];
  if (!ended.sendBack) return moment === "stop" ? announce(protocol, written) : { receipt: ended.path };

  const remedy = (path: string) =>
    protocol.isSandboxed
      ? `To see the earlier lines, run: ${ownCommand(self, "diff", resolve(path))}`
      : `This command does that: ${ownCommand(self, "undo", resolve(path))}`;
  return { reply: protocol.sendBack(sendBackReason(written, remedy)), receipt: ended.path };
}

/** A failure that the agent will not be sent back for must not go by in silence. */
function announce(protocol: Protocol, all: (JudgedTurn | undefined)[], notes: string[] = []) {
  const written = all.filter((each) => each !== undefined);
  const lines = [...written.flatMap(noticeLines), ...notes];
  const last = written.at(-1);
  return { ...(lines.length > 0 && { reply: protocol.tell?.(lines.join("\n")) }), ...(last && { receipt: last.path }) };
}
