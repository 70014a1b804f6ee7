import type { CommandEntry } from "../../frame/command.js";

export const agentCommands: CommandEntry[] = [];
