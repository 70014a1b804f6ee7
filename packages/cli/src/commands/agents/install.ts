import { AGENTS, installGitHook, installHooks } from "@counterfoil/hooks/internal";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { SETTINGS_FLAGS, settingsOutcome } from "./settings-edit.js";

export default defineCommand({
  operands: ["AGENT"],
  flags: {
    ...SETTINGS_FLAGS,
    command: {
      value: "TEXT",
      help: "The command that starts counterfoil (default: the project's copy, or the one on PATH)",
    },
    check: { help: 'Also check the tests after each turn; sets "check-turns" in counterfoil.json' },
  },
  example: "hook install claude --dry-run",
  run({ flags: { dir, command, check, "dry-run": dryRun }, operands: [name] }) {
    const agent = oneOf("AGENT", name, [...AGENTS, "git"] as const);
    const options = { dir, dryRun, command, self: process.argv[1] };
    return settingsOutcome(agent === "git" ? installGitHook(options) : installHooks(agent, { ...options, check }));
  },
});
