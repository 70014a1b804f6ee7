import { packProposal } from "@counterfoil/proposal";
import { defineCommand } from "../../frame/command.js";
import { authoredOutcome, readTwoDocuments } from "./documents.js";

export default defineCommand({
  operands: ["ENVELOPE"],
  flags: {
    patch: { value: "FILE", required: true, help: "The unified diff; - reads stdin" },
    notes: { value: "TEXT", help: "Notes to include in the proposal" },
  },
  example: "proposal pack job_envelope.json --patch fix.diff",
  run: ({ flags, operands: [envelope] }) =>
    authoredOutcome(packProposal(...readTwoDocuments(envelope, flags.patch), flags.notes)),
});
