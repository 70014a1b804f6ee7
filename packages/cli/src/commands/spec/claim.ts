import { checkCompletionClaim, openAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { findingLines } from "../record/finding-lines.js";
import { EVIDENCE_FLAGS, evidenceSources } from "./evidence-flags.js";
import { defineSpecCommand } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: { claim: { value: "TEXT", help: "What is being claimed; it is echoed, not judged" }, ...EVIDENCE_FLAGS },
  example: 'spec claim docs/checkout.assurance-spec.md --claim "All done" --receipts receipts',
  async run({ flags, operands: [path] }) {
    const result = checkCompletionClaim(openAssuranceSpec(path, flags), {
      ...(await evidenceSources(flags)),
      claim: flags.claim,
    });
    const stdout = [
      ...(result.claim === null ? [] : [`Claim, not judged: ${result.claim}`]),
      `Subject: ${result.subject_binding}${result.line_endings_only ? " (line endings only)" : ""}`,
      ...result.obligations.flatMap(({ obligation_id, criterion_refs, axes }) => [
        `${obligation_id} (${criterion_refs.join(", ")})`,
        ...Object.entries(axes).map(([axis, value]) => `  ${axis.padEnd(15)} ${value}`),
      ]),
      ...findingLines(result.evidence_findings ?? []),
      result.message,
    ];
    return { exit: EXIT.ok, json: result, stdout };
  },
});
