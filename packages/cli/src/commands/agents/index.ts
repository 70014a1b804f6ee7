import type { CommandEntry } from "../../frame/command.js";

export const mcpCommand: CommandEntry = {
  name: "mcp",
  summary: "Let an agent ask what the gate will say, and read receipts and specs, over MCP",
  load: () => import("./mcp.js"),
};

export const agentCommands: CommandEntry[] = [
  {
    name: "begin",
    summary: "Start watching a folder, for work that is not one command",
    load: () => import("./begin.js"),
  },
  { name: "status", summary: "Show the verdict on the work since begin", load: () => import("./status.js") },
  { name: "end", summary: "Stop watching, and write the receipt", load: () => import("./end.js") },
  {
    name: "hook",
    summary: "Answer one event from a coding agent (the installed hooks call this)",
    load: () => import("./hook.js"),
  },
  {
    name: "hook install",
    summary: "Check each turn of a coding agent, or each git commit",
    load: () => import("./install.js"),
  },
  { name: "hook uninstall", summary: "Remove the hooks that hook install added", load: () => import("./uninstall.js") },
  {
    name: "doctor",
    summary: "Test the installed hooks, and look for optional programs",
    load: () => import("./doctor.js"),
  },
  mcpCommand,
];
