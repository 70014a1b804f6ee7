import type { CommandEntry } from "../../frame/command.js";

export const taskCommands: CommandEntry[] = [
  {
    name: "qualify",
    summary: "Prove that tasks fail without their fix, pass with it, and catch cheats",
    load: () => import("./qualify.js"),
  },
  { name: "task new", summary: "Make a task from a commit that fixes a bug", load: () => import("./task-new.js") },
  { name: "task seal", summary: "Renew a task's hashes after an edit", load: () => import("./task-seal.js") },
  {
    name: "task checkout",
    summary: "Write the files and prompt that an agent may see",
    load: () => import("./task-checkout.js"),
  },
  { name: "task grade", summary: "Judge whether a patch resolves a task", load: () => import("./task-grade.js") },
  {
    name: "corpus validate",
    summary: "Check every task's files, hashes and receipt",
    load: () => import("./corpus-validate.js"),
  },
  {
    name: "corpus readiness",
    summary: "Weigh a corpus against the gates for publishing",
    load: () => import("./corpus-readiness.js"),
  },
  { name: "corpus merge", summary: "Join the receipts of shards", load: () => import("./corpus-merge.js") },
];
