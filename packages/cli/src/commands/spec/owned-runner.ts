import { runOwnedRunner } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand, faultLines, ROOT_FLAG } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["CONFIG"],
  flags: ROOT_FLAG,
  example: "spec owned-runner assurance/owned-runner.json",
  run({ flags, operands: [config] }) {
    const result = runOwnedRunner(config, flags);
    const stdout = [
      `[${result.blocking_verdict.toUpperCase()}] ${result.specs.length} spec(s), ${result.session_checks.length} pin(s)`,
      ...result.specs.flatMap(({ path, subject_binding, errors }) =>
        errors.length > 0 ? faultLines(errors, path) : `  ${path}: valid, and its subject is ${subject_binding}`,
      ),
      ...result.session_checks.map(({ pin_path, status }) => `  ${pin_path}: ${status}`),
    ];
    return { exit: result.blocking_verdict === "pass" ? EXIT.ok : EXIT.fail, json: result, stdout };
  },
});
