import type { CommandEntry } from "../../frame/command.js";

export const watchCommands: CommandEntry[] = [
  { name: "run", summary: "Run a command, and write a receipt of what it touched", load: () => import("./run.js") },
  { name: "diff", summary: "Show the lines that an --undoable run changed", load: () => import("./diff.js") },
  { name: "undo", summary: "Put back what an --undoable run changed out of scope", load: () => import("./undo.js") },
  { name: "cache prune", summary: "Remove old caches and undo data", load: () => import("./cache-prune.js") },
];
