import { resolve } from "node:path";
import { realLocation } from "@counterfoil/core";
import { refusedEdits } from "@counterfoil/run";
import { type Agent, PROTOCOLS } from "./agents.js";
import { readEvent } from "./event.js";
import { denialReason } from "./messages.js";
import { watchedRoot } from "./root.js";

export interface HookAnswer {
  /** The JSON for the agent's stdout. Absent when we have nothing to say, which leaves its own rules in force. */
  reply?: object;
  /** The receipt that was written, if the event ended a turn. */
  receipt?: string;
  /** Why the event was not acted on. */
  skipped?: "malformed" | "unknown";
}

/** Acts on one hook event. `dir` names the watched folder, which is otherwise found from the event. */
export async function answerHook(
  agent: Agent,
  input: string | Uint8Array,
  { dir }: { dir?: string } = {},
): Promise<HookAnswer> {
  const event = readEvent(input);
  if (typeof event === "string") return { skipped: event };
  const protocol = PROTOCOLS[agent];
  const projectDir = protocol.projectVariable && process.env[protocol.projectVariable];
  const root = dir === undefined ? watchedRoot(event, projectDir) : realLocation(dir);
  const turn = { root, agent, session: event.session, turnId: event.turnId };
  // Every tool call waits for the before-tool answer, so that path loads nothing that it does not need.
  if (event.moment !== "before_tool") return (await import("./turn-events.js")).answerTurnEvent(protocol, event, turn);

  const paths = event.paths.map((path) => resolve(event.cwd ?? root, path));
  const { refusals, scope } = await refusedEdits(turn, paths);
  return refusals.length > 0 ? { reply: protocol.deny(denialReason(refusals, scope)) } : {};
}
