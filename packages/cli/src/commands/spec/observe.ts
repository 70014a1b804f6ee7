import { observeAssuranceSpec, openAssuranceSpec } from "@counterfoil/assurance";
import { positiveNumber } from "../../frame/arguments.js";
import { EXIT } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { findingLines } from "../record/finding-lines.js";
import { RECEIPT_FLAGS, TIMEOUT_FLAG } from "../shared-flags.js";
import { columns } from "./columns.js";
import { defineSpecCommand, MUTANTS_FLAG, ROOT_FLAG } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: {
    obligation: { value: "ID", repeats: true, help: "Run only this obligation (default: every ready one)" },
    environment: {
      value: "ID",
      repeats: true,
      help: "The environment that this machine stands for (default: each obligation's first)",
    },
    ...MUTANTS_FLAG,
    ...ROOT_FLAG,
    ...RECEIPT_FLAGS,
    ...TIMEOUT_FLAG,
    ...SANDBOX_FLAGS,
  },
  example: "spec observe docs/checkout.assurance-spec.md",
  async run({ flags, operands: [file], interruption }) {
    const timeout = positiveNumber("timeout", flags.timeout);
    const { receipt, path } = await observeAssuranceSpec(openAssuranceSpec(file, flags), {
      ...sandboxOptions(flags),
      obligations: flags.obligation,
      environments: flags.environment,
      out: flags.out,
      sign: flags.sign,
      timeout,
      mutants: positiveNumber("mutants", flags.mutants),
      signal: interruption(),
      onProgress: await progressBar("obligations"),
    });
    const rows = receipt.observations.map((each) => [
      each.observation,
      each.obligation_id,
      each.environment_refs.join(", "),
      each.oracle.evaluator_ref,
    ]);
    const stdout = [
      `[${receipt.status.toUpperCase()}] ${receipt.detail}`,
      ...columns(rows, "  "),
      ...findingLines(receipt.findings),
      `receipt written to ${path}`,
    ];
    return { exit: receipt.status === "pass" ? EXIT.ok : EXIT.fail, json: receipt, stdout };
  },
});
