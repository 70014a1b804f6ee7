import { writeFileSync } from "node:fs";
import { couldNot } from "@counterfoil/core/internal";
import { createEnvelope } from "@counterfoil/proposal";
import { defineCommand } from "../../frame/command.js";
import { patternsOf } from "../shared-flags.js";
import { authoredOutcome, jsonText } from "./documents.js";

export default defineCommand({
  operands: ["FILE?"],
  flags: {
    task: { value: "TEXT", required: true, help: "What the model is to do" },
    declare: { value: "PATTERNS", repeats: true, required: true, help: "The paths that may change: the allowlist" },
    deny: { value: "PATTERNS", repeats: true, help: "The paths that must not change: must_not_touch" },
    "job-id": { value: "ID", help: "The job's name (default: the date and a random part)" },
    language: { value: "NAME", help: "The programming language, as a hint for the model" },
  },
  wraps: "required",
  example: 'proposal init job_envelope.json --task "Accept an empty rate" --declare src/rates.py -- pytest -q',
  run({ flags, command, operands: [file = "job_envelope.json"] }) {
    const result = createEnvelope({
      task: flags.task,
      allowlist: patternsOf(flags.declare) ?? [],
      mustNotTouch: patternsOf(flags.deny),
      testCommand: command.length === 1 ? command.join("") : command,
      jobId: flags["job-id"],
      language: flags.language,
      dir: ".",
    });
    if (!result.ok || file === "-") return authoredOutcome(result);
    try {
      writeFileSync(file, jsonText(result.value), { flag: "wx" });
    } catch (error) {
      throw couldNot(`write ${file}`, error);
    }
    return { ...authoredOutcome(result), document: undefined, stdout: [`wrote ${file}`] };
  },
});
