import type { CommandGroup } from "../frame/command.js";
import { agentCommands } from "./agents/index.js";
import { gateCommands } from "./gate/index.js";
import { recordCommands } from "./record/index.js";
import { specCommands } from "./spec/index.js";
import { taskCommands } from "./tasks/index.js";
import { watchCommands } from "./watch/index.js";

export const COMMAND_GROUPS: CommandGroup[] = [
  { question: "What did it really touch?", commands: watchCommands },
  { question: "What is my live agent touching?", commands: agentCommands },
  { question: "May this change land, and do the tests back it?", commands: gateCommands },
  { question: "Is this benchmark task sound?", commands: taskCommands },
  { question: "Which promised criteria have evidence?", commands: specCommands },
  { question: "Can I trust this receipt?", commands: recordCommands },
];
