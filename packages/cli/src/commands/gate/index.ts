import type { CommandEntry } from "../../frame/command.js";

export const gateCommands: CommandEntry[] = [];
