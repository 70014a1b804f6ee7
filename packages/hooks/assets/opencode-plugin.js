// Written by "counterfoil hook install opencode". OpenCode has plugins where other agents have hooks, so this
// turns its events into hook events, and starts the commands in ../counterfoil-hooks.json.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

const TOOLS = { bash: "Bash", edit: "Edit", multiedit: "Edit", write: "Write", apply_patch: "apply_patch" };

// Shared, because a send-back while "opencode run" is leaving starts the plugin a second time.
const parents = new Map();
const turns = new Map();
const ending = new Set();
const topOf = (id) => (parents.has(id) ? topOf(parents.get(id)) : id);

export const Counterfoil = async ({ client, directory }) => {
  const { hooks } = JSON.parse(readFileSync(new URL("../counterfoil-hooks.json", import.meta.url), "utf8"));
  const tell = (message) => client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});

  /** A hook that fails is reported, and blocks nothing. */
  async function send(event, id, fields) {
    const [hook] = hooks[event] ?? [];
    if (!hook) return {};
    const payload = { hook_event_name: event, session_id: topOf(id), cwd: directory, ...fields };
    const reply = await new Promise((resolve) => {
      const options = { cwd: directory, timeout: hook.timeout * 1000 };
      const child = execFile("sh", ["-c", hook.command], options, (error, stdout, stderr) =>
        resolve(error ? { systemMessage: stderr || error.message } : JSON.parse(stdout || "{}")),
      );
      child.stdin.on("error", () => {}).end(JSON.stringify(parents.has(id) ? { ...payload, agent_id: id } : payload));
    });
    if (reply.systemMessage) void tell(reply.systemMessage);
    return reply;
  }

  async function stop(id) {
    if (parents.has(id)) return send("SubagentStop", id);
    const turn = turns.get(id);
    // A session can be reported idle twice.
    if (!turn || turn.stopped) return;
    turn.stopped = true;
    const { decision, reason } = await send("Stop", id, { status: turn.status, last_assistant_message: turn.said });
    const body = { agent: turn.agent, model: turn.model, parts: [{ type: "text", text: reason }] };
    if (decision !== "block") return;
    await client.session.prompt({ path: { id }, body });
    // While OpenCode is leaving, the next idle event may come too late.
    await stop(id);
  }

  return {
    async "chat.message"({ sessionID, agent, model }, { parts }) {
      if (!parents.has(sessionID)) turns.set(sessionID, { agent, model, directory });
      await send("UserPromptSubmit", sessionID, { prompt: parts.map(({ text }) => text ?? "").join("\n") });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (!Object.hasOwn(TOOLS, tool)) return;
      const tool_input = { file_path: args.filePath, command: args.patchText };
      const { decision, reason } = await send("PreToolUse", sessionID, { tool_name: TOOLS[tool], tool_input });
      if (decision === "block") throw new Error(reason);
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      if (turns.has(sessionID)) turns.get(sessionID).said = text;
    },
    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID)
        parents.set(properties.info.id, properties.info.parentID);
      if (type === "session.error" && turns.has(properties.sessionID)) turns.get(properties.sessionID).status = "error";
      if (type !== "session.idle") return;
      const work = stop(properties.sessionID).catch((error) => tell(`Counterfoil: ${error}`));
      ending.add(work);
      await work;
      ending.delete(work);
    },
    // "opencode run" leaves as soon as the agent is idle, but waits for this.
    async dispose() {
      while (ending.size > 0) await Promise.all(ending);
      for (const [id, turn] of turns)
        if (turn.directory === directory && turns.delete(id)) await send("SessionEnd", id);
    },
  };
};
