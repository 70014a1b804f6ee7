import { reviewProposal } from "@counterfoil/proposal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { DIR_FLAG } from "../shared-flags.js";
import { indentedFindings, readTwoDocuments } from "./documents.js";

export default defineCommand({
  operands: ["ENVELOPE", "PROPOSAL"],
  flags: DIR_FLAG,
  example: "proposal check job_envelope.json reply.json",
  async run({ operands, flags }) {
    const [envelope, proposal] = readTwoDocuments(...operands);
    const result = await reviewProposal({ envelope, proposal, dir: flags.dir });
    const verdict = result.ok
      ? `[OK] the proposal keeps to its envelope, and touches ${result.touched.join(", ")}`
      : "[FAIL] the proposal is rejected";
    return {
      exit: result.ok ? EXIT.ok : EXIT.fail,
      json: result,
      stdout: [verdict, ...indentedFindings(result.findings)],
      stderr: result.limitations?.map(({ code, message }) => `note: ${message} [${code}]`),
    };
  },
});
