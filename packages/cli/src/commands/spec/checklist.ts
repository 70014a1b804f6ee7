import { getEvidenceChecklist, openAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { findingLines } from "../record/finding-lines.js";
import { EVIDENCE_FLAGS, evidenceSources, standingText } from "./evidence-flags.js";
import { defineSpecCommand } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: { criterion: { value: "ID", help: "Show only this criterion" }, ...EVIDENCE_FLAGS },
  example: "spec checklist docs/checkout.assurance-spec.md --receipts receipts",
  async run({ flags, operands: [path] }) {
    const spec = openAssuranceSpec(path, flags);
    const checklist = getEvidenceChecklist(spec, { ...(await evidenceSources(flags)), criterion: flags.criterion });
    const lines = checklist.criteria.flatMap(({ criterion_ref, obligations }) => [
      criterion_ref,
      ...obligations.flatMap((each) => [
        `  ${each.obligation_id}: ${standingText(each)}`,
        ...[...each.present, ...each.missing].map(
          ({ status, kind, environment_ref }) =>
            `    ${status}: ${kind} in ${environment_ref ?? "no named environment"}`,
        ),
        ...each.gaps.map(({ message }) => `    ${message}`),
      ]),
    ]);
    return { exit: EXIT.ok, json: checklist, stdout: [...lines, ...findingLines(checklist.evidence_findings ?? [])] };
  },
});
