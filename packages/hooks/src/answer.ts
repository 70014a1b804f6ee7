import { realLocation } from "@counterfoil/core/internal";
import { isUnderRules, noteFinished, refusedEdits } from "@counterfoil/run/internal";
import { type Agent, PROTOCOLS } from "./agents.js";
import { editTargets } from "./edit-targets.js";
import { readEvent } from "./event.js";
import { denialReason, SETTINGS_HELD } from "./messages.js";
import { watchedRoot } from "./root.js";
import { turnTester } from "./turn-check/lazy-tester.js";

export interface HookAnswer {
  /** The JSON for the agent's stdout. Absent when we have nothing to say, which leaves its own rules in force. */
  reply?: object;
  /** The receipt that was written, if the event ended a turn. */
  receipt?: string;
  /** Why the event was not acted on. */
  skipped?: "malformed" | "unknown";
}

export interface AnswerOptions {
  /** The watched folder, which is otherwise found from the event. */
  dir?: string;
  /** The path of the CLI's script, for the commands that a reply advises. */
  self?: string;
}

/** Acts on one hook event. */
export async function answerHook(
  agent: Agent,
  input: string | Uint8Array,
  { dir, self }: AnswerOptions = {},
): Promise<HookAnswer> {
  const event = readEvent(input);
  if (typeof event === "string") return { skipped: event };
  const { moment, session, turnId, cwd, subagent } = event;
  const protocol = PROTOCOLS[agent];
  const projectDir = protocol.projectVariable && process.env[protocol.projectVariable];
  const root = dir === undefined ? watchedRoot(event, projectDir) : realLocation(dir);
  // We never hear of a detached command's end, so it counts as running until the next prompt.
  const unlisted = protocol.listsBackground ? undefined : subagent;
  const started = event.detaches ? "command" : unlisted;
  const turn = { root, agent, session, turnId, cwd, started };

  if (moment === "subagent_stop") {
    await noteFinished(turn, subagent ?? "");
    return {};
  }
  if (moment === "settings_change") {
    return isUnderRules(turn)
      ? { reply: { ...protocol.sendBack(SETTINGS_HELD), ...protocol.tell?.(SETTINGS_HELD) } }
      : {};
  }
  // Every tool call waits for the before-tool answer, so that path loads nothing that it does not need.
  if (moment !== "before_tool") return (await import("./turn-events.js")).answerTurnEvent(agent, event, turn, self);

  const { refusals, scope } = await refusedEdits(turn, editTargets(event, cwd ?? root), {
    tester: turnTester(agent, root),
  });
  return refusals.length > 0 ? { reply: protocol.deny(denialReason(refusals, scope)) } : {};
}
