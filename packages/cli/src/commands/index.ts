import type { Program } from "../frame/command.js";
import { agentCommands } from "./agents/index.js";
import { gateCommands, proposalCommands } from "./gate/index.js";
import { recordCommands } from "./record/index.js";
import { specCommands } from "./spec/index.js";
import { taskCommands } from "./tasks/index.js";
import { watchCommands } from "./watch/index.js";

export const COUNTERFOIL: Program = {
  name: "counterfoil",
  purpose: "Counterfoil checks what a coding agent really did to your code and its tests.",
  groups: [
    { name: "gate", summary: "Check a change, and review what was found", commands: gateCommands },
    {
      name: "agents",
      summary: "Check a coding agent as it works: hook, begin, end, doctor, mcp",
      commands: agentCommands,
    },
    {
      name: "watch",
      summary: "See what a command touched, and take it back: run, diff, undo",
      commands: watchCommands,
    },
    {
      name: "receipts",
      summary: "Check receipts and other files: verify, validate, keygen, schema",
      commands: recordCommands,
    },
    { name: "proposal", summary: "Test a model's patch before it is applied", commands: proposalCommands },
    {
      name: "task",
      summary: "Make a benchmark, and score agents on it: task, qualify, corpus",
      commands: taskCommands,
    },
    { name: "spec", summary: "Tie promised criteria to tests: spec, agent-run", commands: specCommands },
  ],
};
