import { checkAssuranceSession } from "@counterfoil/assurance";
import { readBounded } from "@counterfoil/core/internal";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand, faultLines, ROOT_FLAG } from "./spec-command.js";

const MAX_PIN_BYTES = 8 * 1024 * 1024;

export default defineSpecCommand({
  operands: ["FILE"],
  flags: {
    against: { value: "PIN.json", help: 'The saved output of "session begin --json"' },
    "spec-digest": { value: "HEX", help: "In place of a pin: the spec's digest" },
    "subject-digest": { value: "HEX", help: "In place of a pin: the ProductSpec's digest" },
    ...ROOT_FLAG,
  },
  example: "spec session check docs/checkout.assurance-spec.md --against pin.json",
  run({ flags, operands: [path] }) {
    const check = checkAssuranceSession(path, {
      root: flags.root,
      pin: flags.against === undefined ? undefined : readBounded(flags.against, MAX_PIN_BYTES),
      specDigest: flags["spec-digest"],
      subjectDigest: flags["subject-digest"],
    });
    const isUnchanged = check.status === "unchanged";
    const changed = [check.assurance_spec, check.subject].filter((file) => file.changed && file.current_digest);
    const stdout = [
      `[${isUnchanged ? "OK" : "STALE"}] ${check.status}: ${check.recommended_action.replaceAll("_", " ")}`,
      ...changed.map(
        (file) =>
          `  ${file.path} changed${file.line_endings_only ? ", but only in line endings or a byte order mark" : ""}`,
      ),
      ...faultLines(check.errors, path),
    ];
    return { exit: isUnchanged ? EXIT.ok : EXIT.stale, json: check, stdout };
  },
});
