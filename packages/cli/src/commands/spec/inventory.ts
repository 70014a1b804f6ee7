import { reportInventory } from "@counterfoil/assurance/internal";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["DIR"],
  flags: { out: { value: "FILE", help: "Also save the inventory here" } },
  example: "spec inventory .",
  run({ flags, operands: [folder] }) {
    const inventory = reportInventory(folder, { out: flags.out });
    const stdout = [
      `${inventory.repository_label}: ${inventory.state}, ${inventory.tracked_file_count} tracked file(s); what follows are candidates, not proof`,
      ...inventory.candidate_artifact_refs.map((path) => `  ${path}`),
      ...inventory.declared_scripts.map(({ manifest_path, name, command }) => `  ${manifest_path} ${name}: ${command}`),
      ...inventory.diagnostics.map((code) => `note: ${code}`),
    ];
    return { exit: EXIT.ok, json: inventory, stdout };
  },
});
