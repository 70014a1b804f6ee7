import type { CommandEntry } from "../../frame/command.js";

export const taskCommands: CommandEntry[] = [
  {
    name: "qualify",
    summary: "Prove that tasks fail without their fix, pass with it, and catch cheats",
    load: () => import("./qualify.js"),
  },
  { name: "task new", summary: "Make a task from a commit that fixes a bug", load: () => import("./task-new.js") },
  {
    name: "task mine",
    summary: "Make a task from each commit in a range that fixes a test",
    load: () => import("./task-mine.js"),
  },
  { name: "task list", summary: "Show where each task of a corpus stands", load: () => import("./task-list.js") },
  { name: "task import", summary: "Make tasks from SWE-bench instances", load: () => import("./task-import.js") },
  { name: "task export", summary: "Write tasks for SWE-bench or Harbor", load: () => import("./task-export.js") },
  {
    name: "task pack",
    summary: "Store each task's starting files in the corpus, so that it needs no clone",
    load: () => import("./task-pack.js"),
  },
  { name: "task seal", summary: "Update a task's hashes after you edit it", load: () => import("./task-seal.js") },
  {
    name: "task checkout",
    summary: "Write the files and prompt that an agent may see",
    load: () => import("./task-checkout.js"),
  },
  {
    name: "task grade",
    summary: "Grade a patch, an edited checkout or a file of predictions",
    load: () => import("./task-grade.js"),
  },
  {
    name: "task run",
    summary: "Run an agent on tasks, and keep a receipt of each attempt",
    load: () => import("./task-run.js"),
  },
  {
    name: "corpus score",
    summary: "Score and compare agents from their receipts",
    load: () => import("./corpus-score.js"),
  },
  {
    name: "corpus validate",
    summary: "Check every task's files, hashes and receipt",
    load: () => import("./corpus-validate.js"),
  },
  {
    name: "corpus readiness",
    summary: "Check that every task qualifies, and that a CodeVetter corpus meets CodeVetter's rule",
    load: () => import("./corpus-readiness.js"),
  },
  {
    name: "corpus merge",
    summary: "Merge the qualification receipts of several shards",
    load: () => import("./corpus-merge.js"),
  },
  {
    name: "corpus shard",
    summary: "Do one shard of a job that --slurm has sent",
    load: () => import("./corpus-shard.js"),
  },
];
