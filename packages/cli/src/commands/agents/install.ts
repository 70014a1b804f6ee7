import { AGENTS, installHooks } from "@counterfoil/hooks";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { SETTINGS_FLAGS, settingsOutcome } from "./settings-edit.js";

export default defineCommand({
  operands: ["AGENT"],
  flags: {
    ...SETTINGS_FLAGS,
    command: { value: "TEXT", help: "How the hooks start counterfoil (default: the project's copy, else PATH's)" },
  },
  example: "hook install claude --dry-run",
  run({ flags: { dir, command, "dry-run": dryRun }, operands: [agent] }) {
    return settingsOutcome(
      installHooks(oneOf("AGENT", agent, AGENTS), { dir, dryRun, command, self: process.argv[1] }),
    );
  },
});
