import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "#support";
import { answerHook } from "../src/index.js";

const claudeLike = {
  events: ["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"],
  common: (cwd) => ({ session_id: "s", transcript_path: null, cwd }),
  denial: (reply) =>
    reply.hookSpecificOutput.permissionDecision === "deny" && reply.hookSpecificOutput.permissionDecisionReason,
  block: (reply) => reply?.decision === "block" && reply.reason,
};
export const AGENTS = {
  claude: { ...claudeLike, edit: (path, cwd) => ({ tool_name: "Edit", tool_input: { file_path: join(cwd, path) } }) },
  codex: {
    ...claudeLike,
    edit: (path) => ({
      tool_name: "apply_patch",
      tool_input: {
        command: `*** Begin Patch\r\n*** Update File: src/a\r\n*** Move to: ${path}\r\n+*** Add File: no\r\n`,
      },
    }),
  },
  copilot: { ...claudeLike, edit: (path, cwd) => ({ tool_name: "Write", tool_input: { path: join(cwd, path) } }) },
  opencode: {
    ...claudeLike,
    edit: (path) => ({ tool_name: "Edit", tool_input: { file_path: path } }),
    denial: claudeLike.block,
  },
  cursor: {
    events: ["sessionStart", "beforeSubmitPrompt", "preToolUse", "stop"],
    common: (cwd) => ({ conversation_id: "s", workspace_roots: [cwd], user_email: "private@example.com" }),
    edit: (path, cwd) => ({ tool_name: "Write", tool_input: { file_path: join(cwd, path) } }),
    denial: (reply) => reply.permission === "deny" && reply.agent_message,
    block: (reply) => reply?.followup_message,
  },
  gemini: {
    events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterAgent"],
    common: claudeLike.common,
    edit: (path) => ({ tool_name: "write_file", tool_input: { file_path: path } }),
    denial: (reply) => reply.decision === "deny" && reply.reason,
    block: (reply) => reply?.decision === "deny" && reply.reason,
  },
};

export function project(agent = "claude", config = { declare: ["src"] }, files = {}) {
  const dir = tempFolder({
    "src/a": "a",
    b: "b",
    ...(config && { "counterfoil.json": JSON.stringify(config) }),
    ...files,
  });
  const { events, common, edit, block } = AGENTS[agent];
  const send = async (hook_event_name, extra) =>
    (await answerHook(agent, `\ufeff${JSON.stringify({ hook_event_name, ...common(dir), ...extra })}`)).reply;
  return {
    dir,
    send,
    start: (extra) => send(events[0], extra),
    prompt: (prompt = "fix it", extra = {}) => send(events[1], { prompt, ...extra }),
    edit: (path, extra) => send(events[2], { ...edit(path, dir), ...extra }),
    stop: async (extra) => block(await send(events[3], extra)) || undefined,
    receipts: () =>
      readFileSync(join(dir, "receipts/ledger.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(readFileSync(join(dir, "receipts", JSON.parse(line).file), "utf8"))),
  };
}
export const statuses = (work) => work.receipts().map(({ status }) => status);
