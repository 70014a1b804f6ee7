import { diagnose } from "@counterfoil/hooks";
import { defineCommand, EXIT } from "../../frame/command.js";
import { DIR_FLAG } from "../shared-flags.js";

const TAGS = { ok: "[OK]    ", absent: "[ABSENT]", broken: "[FAIL]  " };

export default defineCommand({
  flags: DIR_FLAG,
  example: "doctor",
  run({ flags: { dir } }) {
    const diagnosis = diagnose({ dir });
    const stdout = diagnosis.checks.map(({ name, state, message }) => `${TAGS[state]} ${name}: ${message}`);
    return { exit: diagnosis.ok ? EXIT.ok : EXIT.fail, json: diagnosis, stdout };
  },
});
