import { checkChange } from "@counterfoil/check";
import { defineCommand } from "../../frame/command.js";
import { DIR_FLAG, patternsOf, RECEIPT_FLAGS, SCOPE_FLAGS } from "../shared-flags.js";
import { TRIAL_FLAGS, trialOptions } from "./trial-flags.js";
import { showProgress, trialOutcome } from "./trial-output.js";

export default defineCommand({
  flags: {
    base: {
      value: "REV",
      required: true,
      help: "What the change is to land on; the comparison starts at the merge base",
    },
    head: { value: "REV", help: "The change (default: the working tree)" },
    ...DIR_FLAG,
    ...SCOPE_FLAGS,
    ...TRIAL_FLAGS,
    ...RECEIPT_FLAGS,
  },
  wraps: "optional",
  example: "check --base main --declare src,tests --require-fix -- npm test",
  async run({ flags, command, interruption }) {
    const { base, head, dir, out } = flags;
    const written = await checkChange({
      ...{ base, head, dir, out, command },
      ...trialOptions(flags),
      declare: patternsOf(flags.declare),
      deny: patternsOf(flags.deny),
      sign: flags.sign,
      signal: interruption(),
      onProgress: showProgress,
    });
    return trialOutcome(written);
  },
});
