import { getCoverageLedgers, openAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { findingLines } from "../record/finding-lines.js";
import { columns } from "./columns.js";
import { EVIDENCE_FLAGS, evidenceSources, standingText } from "./evidence-flags.js";
import { defineSpecCommand } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: EVIDENCE_FLAGS,
  example: "spec ledgers docs/checkout.assurance-spec.md --receipts receipts",
  async run({ flags, operands: [path] }) {
    const ledgers = getCoverageLedgers(openAssuranceSpec(path, flags), await evidenceSources(flags));
    const { criterion_traceability: traced, execution } = ledgers;
    const stdout = [
      `Traceability: ${traced.traceable_criteria} of ${traced.total_criteria} criteria have an obligation`,
      ...columns(
        traced.entries.map((each) => [each.criterion_ref, each.obligation_refs.join(", ")]),
        "  ",
      ),
      `Execution: ${execution.executed_obligations} of ${execution.total_obligations} obligation(s) ran on this tree${flags.receipts ? "" : " (no --receipts given)"}`,
      ...columns(
        execution.entries.map((each) => [each.obligation_id, each.environment_ref ?? "-", standingText(each)]),
        "  ",
      ),
      "Reachable frontier: not computed",
      ...findingLines(ledgers.evidence_findings ?? []),
    ];
    return { exit: EXIT.ok, json: ledgers, stdout };
  },
});
