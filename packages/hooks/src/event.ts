import { decodeText, isJsonObject } from "@counterfoil/core";
import { type Moment, PROTOCOLS } from "./agents.js";

const EDIT_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit", "Delete", "replace", "write_file"];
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
  return {
    moment,
    session: text(payload.conversation_id) ?? text(payload.session_id) ?? "",
    turnId: text(payload.turn_id) ?? text(payload.generation_id),
    cwd: text(payload.cwd),
    workspace: Array.isArray(payload.workspace_roots) ? text(payload.workspace_roots[0]) : undefined,
    prompt: text(payload.prompt) ?? "",
    paths: editedPaths(payload.tool_name, payload.tool_input),
    aborted: payload.status === "aborted" || payload.status === "error",
  };
}

function editedPaths(tool: unknown, input: unknown): string[] {
  if (!isJsonObject(input)) return [];
  if (tool === "apply_patch") {
    const patch = [input.command].flat().map(text).join("\n");
    return Array.from(patch.matchAll(PATCH_HEADER), ([, path = ""]) => path.trim());
  }
  const path = text(input.file_path) ?? text(input.notebook_path) ?? text(input.path);
  return path && EDIT_TOOLS.some((each) => each === tool) ? [path] : [];
}
