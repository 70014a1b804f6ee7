export const AGENTS = ["claude", "codex", "cursor", "gemini"] as const;
export type Agent = (typeof AGENTS)[number];

export type Moment = "session_start" | "prompt" | "before_tool" | "stop" | "session_end";

/** All that differs between agents. */
export interface Protocol {
  settingsFile: string;
  /** The events that we install, by the agent's name for them. */
  events: Record<string, Moment>;
  /** The tools that can write. Others need not wait for us. */
  matcher?: string;
  /** Holds the project's folder while a hook runs. */
  projectVariable?: string;
  /** One hook as the settings file lists it. */
  entry(command: string, matcher: string | undefined): object;
  deny(reason: string): object;
  sendBack(reason: string): object;
  /** Shows the user a line, where the agent has a way to. */
  tell?(message: string): object;
  /** What the user must still do after installing. */
  afterInstall?: string;
}

/** A first snapshot of a huge tree can outlast the agents' defaults. */
const TIMEOUT_SECONDS = 600;

const nested = (timeout: number) => (command: string, matcher: string | undefined) => ({
  ...(matcher && { matcher }),
  hooks: [{ type: "command", command, timeout }],
});

const CLAUDE_STYLE = {
  events: {
    SessionStart: "session_start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before_tool",
    Stop: "stop",
    SessionEnd: "session_end",
  },
  entry: nested(TIMEOUT_SECONDS),
  deny: (reason) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  }),
  sendBack: (reason) => ({ decision: "block", reason }),
} satisfies Partial<Protocol>;

export const PROTOCOLS: Record<Agent, Protocol> = {
  claude: {
    ...CLAUDE_STYLE,
    settingsFile: ".claude/settings.json",
    matcher: "Edit|Write|MultiEdit|NotebookEdit|Bash",
    projectVariable: "CLAUDE_PROJECT_DIR",
    tell: (systemMessage) => ({ systemMessage }),
    afterInstall:
      'A permission that you save in a turn changes .claude/settings.local.json, and counts as the agent\'s work unless counterfoil.json lists that file under "ignore".',
  },
  codex: {
    ...CLAUDE_STYLE,
    settingsFile: ".codex/hooks.json",
    matcher: "apply_patch|Bash",
    afterInstall: "Codex skips a new hook until you trust it.",
  },
  cursor: {
    settingsFile: ".cursor/hooks.json",
    events: { sessionStart: "session_start", beforeSubmitPrompt: "prompt", preToolUse: "before_tool", stop: "stop" },
    entry: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
    deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
    sendBack: (reason) => ({ followup_message: reason }),
  },
  gemini: {
    settingsFile: ".gemini/settings.json",
    events: { SessionStart: "session_start", BeforeAgent: "prompt", BeforeTool: "before_tool", AfterAgent: "stop" },
    matcher: "replace|write_file|run_shell_command",
    projectVariable: "GEMINI_PROJECT_DIR",
    entry: nested(TIMEOUT_SECONDS * 1000),
    deny: (reason) => ({ decision: "deny", reason }),
    sendBack: (reason) => ({ decision: "deny", reason }),
    afterInstall: "Gemini CLI warns once that the project's hooks have changed.",
  },
};
