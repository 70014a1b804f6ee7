// For each real agent: its names for the tools that a script uses, and how to start it headless against our model.
// `start` gets the model's URL, the prompt, the project, and `put`, which writes a file in the agent's empty home.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

const KEY = "made-up-key";

const claude = {
  write: (path, content) => ({ tool: "Write", input: { file_path: resolve(path), content } }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
  delegate: (prompt) => ({ tool: "Agent", input: { description: "do it", prompt } }),
  start: ({ url, prompt }) => ({
    args: ["-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
  }),
};

const codex = {
  write: (path, content) => ({
    tool: "apply_patch",
    input: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, "+")}\n*** End Patch\n`,
  }),
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false } }),
  delegate: (message) => ({ namespace: "multi_agent_v1", tool: "spawn_agent", input: { message } }),
  async start({ url, prompt, project, put, program, env }) {
    const config = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
# A real home cannot be written from the sandbox, but one under /tmp could.
sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }
model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "MODEL_KEY", wire_api = "responses" }
projects.${JSON.stringify(project)}.trust_level = "trusted"
`;
    put(".codex/config.toml", config);
    // What a user's "trust" in /hooks saves.
    const trust = (await codexHooks(program, env, project)).map(
      ({ key, currentHash }) => `hooks.state.${JSON.stringify(key)}.trusted_hash = "${currentHash}"\n`,
    );
    put(".codex/config.toml", config + trust.join(""));
    return { args: ["exec", "--sandbox", "workspace-write", prompt], env: { MODEL_KEY: KEY } };
  },
};

async function codexHooks(program, env, project) {
  const server = spawn(program, ["app-server"], { env: { ...env, MODEL_KEY: KEY }, stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "drive", version: "0" } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [project] } });
    } else if (id === 2) {
      server.stdin.end();
      return result.data[0].hooks;
    }
  }
  throw new Error("codex app-server gave no list of hooks");
}

const gemini = {
  write: (path, content) => ({ tool: "write_file", input: { file_path: path, content } }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  delegate: (prompt) => ({ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }),
  finish: (result) => ({ tool: "complete_task", input: { result } }),
  start({ url, prompt, project, put }) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    };
    put(".gemini/settings.json", JSON.stringify(settings));
    put(".gemini/trustedFolders.json", JSON.stringify({ [project]: "TRUST_FOLDER" }));
    return {
      args: ["-p", prompt, "--approval-mode", "yolo", "-m", "gemini-2.5-pro"],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
    };
  },
};

const copilot = {
  write: (path, file_text) => ({ tool: "create", input: { path: resolve(path), file_text } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "run it" } }),
  delegate: (prompt) => ({
    tool: "task",
    input: { agent_type: "general-purpose", name: "helper", description: "do it", prompt },
  }),
  start: ({ url, prompt }) => ({
    args: ["-p", prompt],
    env: {
      COPILOT_ALLOW_ALL: "true",
      COPILOT_OFFLINE: "true",
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
    },
  }),
};

const opencode = {
  write: (path, content) => ({ tool: "write", input: { filePath: resolve(path), content } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "run it" } }),
  delegate: (prompt) => ({ tool: "task", input: { subagent_type: "general", description: "do it", prompt } }),
  start({ url, prompt, put }) {
    const options = { baseURL: `${url}/v1`, apiKey: KEY };
    const provider = { scripted: { npm: "@ai-sdk/anthropic", options, models: { model: {} } } };
    put(".config/opencode/opencode.json", JSON.stringify({ provider, autoupdate: false, share: "disabled" }));
    return {
      args: ["run", "--model", "scripted/model", prompt],
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" },
    };
  },
};

export const DRIVERS = { claude, codex, copilot, gemini, opencode };
