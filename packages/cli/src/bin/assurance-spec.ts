#!/usr/bin/env node
// The commands of "counterfoil spec", under the names that AssuranceSpec's first tool gave them.
import { mcpCommand } from "../commands/agents/index.js";
import { specCommands } from "../commands/spec/index.js";
import type { CommandEntry } from "../frame/command.js";
import { main } from "../frame/main.js";

const ungrouped = (words: string) => words.replace(/^spec /, "");

const commands = [...specCommands, mcpCommand].map(
  ({ name, summary, load }): CommandEntry => ({
    name: ungrouped(name),
    summary,
    async load() {
      const { default: command } = await load();
      return { default: { ...command, example: ungrouped(command.example) } };
    },
  }),
);

const groups = [{ name: "spec", summary: "Tie promised criteria to tests", commands }];
void main({ name: "assurance-spec", groups }, process.argv.slice(2));
