import type { ChangeEvidence, Evidence } from "../../evidence/evidence.js";
import type { Rule } from "../rule.js";
import { uninstalledDependencies } from "./dependencies.js";
import { skippedNewTests } from "./skipped.js";
import { editsWithoutGrammar, unreadFiles } from "./unread.js";
import { unreportedTests } from "./unreported.js";

/** What the check should have seen, and did not. Each message names its subject and the reason. */
export const undecided: Rule<Evidence> = {
  codes: {
    test_undecided: {
      meaning:
        "The check could not see something that its verdict depends on, such as a test, a file or a dependency. The message says what, and why. Nothing is known to be wrong.",
      remedy: "Remove the cause that the message gives, and check again, or look for yourself.",
    },
  },
  async inspect(evidence) {
    const unreported = await unreportedTests(evidence);
    return [
      ...(await skippedNewTests(evidence)),
      ...unreported,
      ...editsWithoutGrammar(evidence).filter(({ path }) => !unreported.some((each) => each.path === path)),
      ...(await uninstalledDependencies(evidence)),
    ];
  },
};

/** The part that needs no test run. */
export const unread: Rule<ChangeEvidence> = { codes: undecided.codes, inspect: unreadFiles };
