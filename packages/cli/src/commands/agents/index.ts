import type { CommandEntry } from "../../frame/command.js";

export const agentCommands: CommandEntry[] = [
  { name: "begin", summary: "Start watching a stretch of work", load: () => import("./begin.js") },
  { name: "status", summary: "Give the verdict on the work so far", load: () => import("./status.js") },
  { name: "end", summary: "Stop watching, and write the receipt", load: () => import("./end.js") },
  { name: "hook", summary: "Answer one event from a coding agent", load: () => import("./hook.js") },
  {
    name: "hook install",
    summary: "Add the hooks to an agent's project settings, or to git",
    load: () => import("./install.js"),
  },
  { name: "hook uninstall", summary: "Take the hooks out again", load: () => import("./uninstall.js") },
  { name: "doctor", summary: "Check the hooks, and look for optional programs", load: () => import("./doctor.js") },
];
