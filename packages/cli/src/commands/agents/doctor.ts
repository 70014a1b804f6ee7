import { diagnose } from "@counterfoil/hooks/internal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { DIR_FLAG } from "../shared-flags.js";

const TAGS = { ok: "[OK]    ", absent: "[ABSENT]", broken: "[FAIL]  " };

export default defineCommand({
  flags: DIR_FLAG,
  example: "doctor",
  run({ flags: { dir } }) {
    const diagnosis = diagnose({ dir });
    const stdout = diagnosis.checks.flatMap(({ name, state, message, warnings = [] }) => [
      `${TAGS[state]} ${name}: ${message}`,
      ...warnings.map((warning) => `[WARN]   ${name}: ${warning}`),
    ]);
    return { exit: diagnosis.ok ? EXIT.ok : EXIT.fail, json: diagnosis, stdout };
  },
});
