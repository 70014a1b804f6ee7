import { validateAssuranceSpecFile } from "@counterfoil/assurance/internal";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand, faultLines } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE..."],
  flags: {},
  example: "spec validate docs/checkout.assurance-spec.md",
  run({ operands }) {
    const results = operands.map(validateAssuranceSpecFile).map(({ document: _, ...result }) => result);
    const stdout = results.flatMap(({ path, valid, errors, warnings }) => [
      valid ? `[OK] ${path}: valid` : `[FAIL] ${path}: ${errors.length} error(s)`,
      ...faultLines([...errors, ...warnings], path),
    ]);
    return { exit: results.every(({ valid }) => valid) ? EXIT.ok : EXIT.fail, json: results, stdout };
  },
});
