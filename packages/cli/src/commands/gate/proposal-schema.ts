import { replySchema } from "@counterfoil/proposal";
import { defineCommand } from "../../frame/command.js";
import { authoredOutcome, readDocument } from "./documents.js";

export default defineCommand({
  operands: ["ENVELOPE"],
  flags: {},
  example: "proposal schema job_envelope.json",
  run: ({ operands: [envelope] }) => authoredOutcome(replySchema(readDocument(envelope))),
});
