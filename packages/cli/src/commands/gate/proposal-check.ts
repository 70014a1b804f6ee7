import { checkProposal } from "@counterfoil/proposal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { indentedFindings, readTwoDocuments } from "./documents.js";

export default defineCommand({
  operands: ["ENVELOPE", "PROPOSAL"],
  flags: {},
  example: "proposal check job_envelope.json reply.json",
  run({ operands }) {
    const result = checkProposal(...readTwoDocuments(...operands));
    const verdict = result.ok
      ? `[OK] the proposal keeps to its envelope, and touches ${result.touched.join(", ")}`
      : "[FAIL] the proposal is rejected";
    return {
      exit: result.ok ? EXIT.ok : EXIT.fail,
      json: result,
      stdout: [verdict, ...indentedFindings(result.findings)],
    };
  },
});
