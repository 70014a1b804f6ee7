import { AGENTS, uninstallGitHook, uninstallHooks } from "@counterfoil/hooks/internal";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { SETTINGS_FLAGS, settingsOutcome } from "./settings-edit.js";

export default defineCommand({
  operands: ["AGENT"],
  flags: SETTINGS_FLAGS,
  example: "hook uninstall claude",
  run({ flags: { dir, "dry-run": dryRun }, operands: [name] }) {
    const agent = oneOf("AGENT", name, [...AGENTS, "git"] as const);
    return settingsOutcome(
      agent === "git" ? uninstallGitHook({ dir, dryRun }) : uninstallHooks(agent, { dir, dryRun }),
    );
  },
});
