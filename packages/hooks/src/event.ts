import { decodeText, isJsonObject } from "@counterfoil/core/internal";
import { type Moment, PROTOCOLS } from "./agents.js";

const EDIT_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit", "Delete", "replace", "write_file"];
const ENDED = ["completed", "failed", "killed", "stopped"];
const PATCH_HEADER = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;

export interface HookEvent {
  moment: Moment;
  session: string;
  turnId: string | undefined;
  cwd: string | undefined;
  workspace: string | undefined;
  prompt: string;
  /** The paths that an edit tool is about to write, as the agent gave them. */
  paths: string[];
  /** The tool looks for a relative path's file elsewhere in the project, if it is not where the path says. */
  searches: boolean;
  /** The subagent that the event is from. */
  subagent: string | undefined;
  /** The tool starts a command and does not wait for it. */
  detaches: boolean;
  /** What the agent lists at its stop as still running. */
  background: "commands" | "subagents" | undefined;
  /** What the agent said last. Gemini CLI gives all that it has said in the turn. */
  lastMessage: string | undefined;
  transcript: string | undefined;
  /** The turn was cut short, so the agent cannot be sent back. */
  aborted: boolean;
}

const text = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);

/** Every agent's names are understood, because Cursor also runs Claude Code's hooks. */
export function readEvent(input: string | Uint8Array): HookEvent | "malformed" | "unknown" {
  let payload: unknown;
  try {
    payload = JSON.parse(decodeText(typeof input === "string" ? Buffer.from(input) : input));
  } catch {
    return "malformed";
  }
  if (!isJsonObject(payload)) return "malformed";
  const name = payload.hook_event_name;
  const known = Object.values(PROTOCOLS).flatMap(({ events }) => Object.entries(events));
  const moment = known.find(([each]) => each === name)?.[1];
  if (!moment) return "unknown";
  const tool = isJsonObject(payload.tool_input) ? payload.tool_input : { command: payload.tool_input };
  // Under Copilot CLI a subagent has a session and a stop event of its own.
  const parent = text(payload.parent_agent_id);
  return {
    moment: parent && moment === "stop" ? "subagent_stop" : moment,
    session: parent ?? text(payload.conversation_id) ?? text(payload.session_id) ?? "",
    turnId: text(payload.turn_id) ?? text(payload.prompt_id) ?? text(payload.generation_id),
    cwd: text(payload.cwd),
    workspace: Array.isArray(payload.workspace_roots) ? text(payload.workspace_roots[0]) : undefined,
    prompt: text(payload.prompt) ?? "",
    paths: editedPaths(payload.tool_name, tool),
    searches: payload.tool_name === "replace" && tool.old_string !== "",
    subagent: text(payload.agent_id),
    detaches: tool.is_background === true || tool.mode === "async" || tool.detach === true,
    background: stillRunning(payload.background_tasks),
    lastMessage: text(payload.last_assistant_message) ?? text(payload.prompt_response) ?? text(payload.text),
    transcript: text(payload.transcript_path),
    aborted: payload.status === "aborted" || payload.status === "error",
  };
}

function stillRunning(tasks: unknown): HookEvent["background"] {
  const live = (Array.isArray(tasks) ? tasks : [])
    .filter(isJsonObject)
    .filter(({ status }) => !ENDED.some((each) => each === status));
  if (live.length === 0) return undefined;
  return live.some(({ type }) => type === "subagent") ? "subagents" : "commands";
}

function editedPaths(tool: unknown, input: Record<string, unknown>): string[] {
  if (tool !== "apply_patch" && !EDIT_TOOLS.some((each) => each === tool)) return [];
  const path = text(input.file_path) ?? text(input.notebook_path) ?? text(input.path);
  if (path && tool !== "apply_patch") return [path];
  const patch = [input.command, input.input].flat().map(text).join("\n");
  return Array.from(patch.matchAll(PATCH_HEADER), ([, named = ""]) => named.trim());
}
