import { writeStarterKit } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand } from "./spec-command.js";

export default defineSpecCommand({
  flags: {
    root: { value: "DIR", help: "The project's folder (default: the current one)" },
    skills: { value: "DIR", help: "Also write the two agent skills into this folder" },
  },
  example: "spec init --skills .claude/skills",
  run({ flags }) {
    const kit = writeStarterKit(flags.root ?? ".", flags);
    const stdout = [
      ...kit.written.map((path) => `wrote ${path}`),
      ...kit.kept.map((path) => `kept ${path}`),
      ...(kit.needs_evaluator
        ? [`Add to "evaluators" in counterfoil.json: ${JSON.stringify(kit.needs_evaluator)}`]
        : []),
      'Next: "counterfoil spec observe assurance/example.assurance-spec.md", then "counterfoil spec gate --require-observed".',
      "Point your agents to assurance/AGENTS.md.",
    ];
    return { exit: EXIT.ok, json: { ok: true, ...kit }, stdout };
  },
});
