import { checkChange } from "@counterfoil/check";
import { UsageError } from "@counterfoil/core/internal";
import { defineCommand } from "../../frame/command.js";
import { printStep } from "../../frame/progress.js";
import { DIR_FLAG, patternsOf, RECEIPT_FLAGS, SCOPE_FLAGS } from "../shared-flags.js";
import { TRIAL_FLAGS, trialOptions } from "./trial-flags.js";
import { trialOutcome } from "./trial-output.js";
import { withProgress } from "./trial-progress.js";

export default defineCommand({
  flags: {
    base: {
      value: "REV",
      help: "The branch or commit to compare with (default: the pull request's base, or the default branch)",
    },
    head: { value: "REV", help: "The commit to check (default: your working tree)" },
    each: { value: "A..B", help: "Check each commit of a range against its parent" },
    staged: { help: "Check only what is staged" },
    "scope-only": { help: "Run no tests, and judge only the scope and the text of the change" },
    detect: { help: "Find the test command, even if counterfoil.json sets detect to false" },
    ...DIR_FLAG,
    ...SCOPE_FLAGS,
    ...TRIAL_FLAGS,
    "no-strict": { help: "Let REVIEW pass, even if counterfoil.json sets strict" },
    ...RECEIPT_FLAGS,
  },
  wraps: "optional",
  example: "check --strict --accept test_still_failing",
  async run({ flags, command, interruption }) {
    const { base, head, staged, detect, dir, out } = flags;
    if (flags.each !== undefined && (base !== undefined || head !== undefined || staged))
      throw new UsageError("usage", "--each names the changes itself; drop --base, --head and --staged");
    const options = {
      ...{ detect, dir, out, command },
      scopeOnly: flags["scope-only"],
      ...trialOptions(flags),
      strict: flags.strict ?? (flags["no-strict"] ? false : undefined),
      declare: patternsOf(flags.declare),
      deny: patternsOf(flags.deny),
      sign: flags.sign,
      signal: interruption(),
    };
    if (flags.each === undefined) {
      return withProgress(async (listeners) =>
        trialOutcome(await checkChange({ ...options, base, head, staged, ...listeners }), { flags }),
      );
    }
    const { eachOutcome } = await import("./check-each.js");
    return eachOutcome({
      ...options,
      range: flags.each,
      onCommit: ({ subject }, number, total) => printStep(`checking ${number} of ${total}: ${subject}`),
    });
  },
});
