import { tryProposal } from "@counterfoil/proposal";
import { defineCommand } from "../../frame/command.js";
import { DIR_FLAG, RECEIPT_FLAGS } from "../shared-flags.js";
import { readTwoDocuments } from "./documents.js";
import { TRIAL_FLAGS, trialOptions } from "./trial-flags.js";
import { trialOutcome } from "./trial-output.js";
import { withProgress } from "./trial-progress.js";

const MEANINGS = {
  reject: "no test was run",
  keep_receipt: "your files were not changed",
  promote: "add --promote to write the patch to your files",
};

export default defineCommand({
  operands: ["ENVELOPE", "PROPOSAL"],
  flags: {
    promote: { help: "Apply the patch to your files if the check passes" },
    ...DIR_FLAG,
    ...TRIAL_FLAGS,
    ...RECEIPT_FLAGS,
  },
  example: "proposal try job_envelope.json reply.json --promote",
  async run({ flags, operands, interruption }) {
    const [envelope, proposal] = readTwoDocuments(...operands);
    const { dir, out, promote } = flags;
    const options = { envelope, proposal, dir, out, promote, ...trialOptions(flags), sign: flags.sign };
    return withProgress(async (listeners) => {
      const written = await tryProposal({ ...options, signal: interruption(), ...listeners });
      const { action, promoted } = written.receipt;
      const closing = [`action: ${action}; ${promoted ? "the patch is now in your files" : MEANINGS[action]}`];
      return trialOutcome(written, { closing });
    });
  },
});
