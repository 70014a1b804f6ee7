import type { Program } from "../frame/command.js";
import { agentCommands } from "./agents/index.js";
import { gateCommands } from "./gate/index.js";
import { recordCommands } from "./record/index.js";
import { specCommands } from "./spec/index.js";
import { taskCommands } from "./tasks/index.js";
import { watchCommands } from "./watch/index.js";

export const COUNTERFOIL: Program = {
  name: "counterfoil",
  start: {
    purpose: "Counterfoil checks what a coding agent really did to your code and its tests.",
    commands: ["init", "check", "explain", "report", "hook install"],
  },
  groups: [
    { question: "Do the tests back this change?", commands: gateCommands },
    { question: "Which files did a command touch?", commands: watchCommands },
    { question: "What is my agent doing as it works?", commands: agentCommands },
    { question: "Is this benchmark task sound, and which agent solves it?", commands: taskCommands },
    { question: "Which promised criteria have evidence?", commands: specCommands },
    { question: "Can I trust this receipt?", commands: recordCommands },
  ],
};
