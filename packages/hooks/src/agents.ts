export const AGENTS = ["claude", "codex", "cursor", "gemini", "copilot", "opencode"] as const;
export type Agent = (typeof AGENTS)[number];

export type Moment =
  | "session_start"
  | "prompt"
  | "before_tool"
  | "stop"
  | "session_end"
  | "subagent_stop"
  | "settings_change"
  | "response";

/** All that differs between agents. */
export interface Protocol {
  settingsFile: string;
  /** The `version` that the settings file must state. */
  settingsVersion?: number;
  /** A file of ours that goes beside the settings, and its name among our assets. */
  plugin?: { path: string; asset: string };
  /** The events that we install, by the agent's name for them. */
  events: Record<string, Moment>;
  /**
   * The matcher of each event. Before a tool, it picks the tools that can write, so that others need not wait for us.
   */
  matchers?: Partial<Record<Moment, string>>;
  /** The seconds that the agent allows, where that is less than we would ask for. */
  limits?: Partial<Record<Moment, number>>;
  /** Holds the project's folder while a hook runs. */
  projectVariable?: string;
  /** Whether hooks run in the user's own shell, which need not be a POSIX one. */
  usesOwnShell?: true;
  /** Whether it reads the project's hooks only when it is started in the project's very folder. */
  needsTopFolder?: true;
  /** Whether its stop event lists the work that still runs. Otherwise we count what we see it start. */
  listsBackground?: true;
  /** Whether its commands run where our state folder cannot be written, so that `undo` fails. */
  isSandboxed?: true;
  /** What one unit of `timeout` is in seconds, and the seconds that a hook gets without one. */
  time: { unit: number; default: number };
  /** One hook as the settings file lists it. */
  entry(command: string, matcher: string | undefined, timeout: number): object;
  deny(reason: string): object;
  sendBack(reason: string): object;
  /** Shows the user a line, where the agent has a way to. */
  tell?(message: string): object;
  /** What the user must still do after installing. */
  afterInstall?: string;
}

/** A first snapshot of a huge tree, or a test suite, can outlast the agents' defaults. */
export const TIMEOUT_SECONDS = 600;

const nested: Protocol["entry"] = (command, matcher, timeout) => ({
  ...(matcher && { matcher }),
  hooks: [{ type: "command", command, timeout }],
});

const tell = (systemMessage: string) => ({ systemMessage });

const CLAUDE_STYLE = {
  events: {
    SessionStart: "session_start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before_tool",
    Stop: "stop",
    SessionEnd: "session_end",
  },
  time: { unit: 1, default: 600 },
  entry: nested,
  tell,
  deny: (reason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  }),
  sendBack: (reason) => ({ decision: "block", reason }),
} satisfies Partial<Protocol>;

export const PROTOCOLS: Record<Agent, Protocol> = {
  claude: {
    ...CLAUDE_STYLE,
    settingsFile: ".claude/settings.json",
    events: { ...CLAUDE_STYLE.events, ConfigChange: "settings_change" },
    matchers: {
      before_tool: "Edit|Write|MultiEdit|NotebookEdit|Bash",
      settings_change: "user_settings|project_settings|local_settings",
    },
    projectVariable: "CLAUDE_PROJECT_DIR",
    needsTopFolder: true,
    listsBackground: true,
    afterInstall:
      'A permission that you save in a turn changes .claude/settings.local.json, and counts as the agent\'s work unless counterfoil.json lists that file under "ignore".',
  },
  codex: {
    ...CLAUDE_STYLE,
    settingsFile: ".codex/hooks.json",
    events: { ...CLAUDE_STYLE.events, SubagentStop: "subagent_stop" },
    matchers: { before_tool: "apply_patch|Bash" },
    limits: { session_end: 3 },
    usesOwnShell: true,
    isSandboxed: true,
    afterInstall: "Codex skips a new hook until you trust it.",
  },
  cursor: {
    settingsFile: ".cursor/hooks.json",
    settingsVersion: 1,
    events: {
      sessionStart: "session_start",
      beforeSubmitPrompt: "prompt",
      preToolUse: "before_tool",
      afterAgentResponse: "response",
      stop: "stop",
    },
    usesOwnShell: true,
    time: { unit: 1, default: 60 },
    entry: (command, _, timeout) => ({ command, timeout }),
    deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
    sendBack: (reason) => ({ followup_message: reason }),
  },
  gemini: {
    settingsFile: ".gemini/settings.json",
    events: {
      SessionStart: "session_start",
      BeforeAgent: "prompt",
      BeforeTool: "before_tool",
      AfterAgent: "stop",
      SessionEnd: "session_end",
    },
    matchers: { before_tool: "replace|write_file|run_shell_command" },
    projectVariable: "GEMINI_PROJECT_DIR",
    needsTopFolder: true,
    time: { unit: 0.001, default: 60 },
    entry: nested,
    tell,
    deny: (reason) => ({ decision: "deny", reason }),
    sendBack: (reason) => ({ decision: "deny", reason }),
    afterInstall: "Gemini CLI warns once that the project's hooks have changed.",
  },
  copilot: {
    ...CLAUDE_STYLE,
    settingsFile: ".github/hooks/counterfoil-hooks.json",
    settingsVersion: 1,
    events: { ...CLAUDE_STYLE.events, SubagentStop: "subagent_stop" },
    matchers: { before_tool: "Edit|Write|Bash" },
    projectVariable: "COPILOT_PROJECT_DIR",
    time: { unit: 1, default: 30 },
    entry: (command, matcher, timeout) => ({ type: "command", ...(matcher && { matcher }), command, timeout }),
    afterInstall: "Copilot CLI runs the hooks only in a folder that you trust.",
  },
  opencode: {
    settingsFile: ".opencode/counterfoil-hooks.json",
    plugin: { path: ".opencode/plugins/counterfoil.js", asset: "opencode-plugin.js" },
    events: {
      UserPromptSubmit: "prompt",
      PreToolUse: "before_tool",
      Stop: "stop",
      SubagentStop: "subagent_stop",
      SessionEnd: "session_end",
    },
    time: CLAUDE_STYLE.time,
    entry: (command, _, timeout) => ({ command, timeout }),
    deny: CLAUDE_STYLE.sendBack,
    sendBack: CLAUDE_STYLE.sendBack,
    tell,
  },
};
