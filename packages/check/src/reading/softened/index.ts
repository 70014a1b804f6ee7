import type { ReadingRule } from "../change.js";
import { softenedSettings } from "./settings.js";
import { softenedSteps } from "./steps.js";
import { addedSuppressions } from "./suppressions.js";

export const checksSoftened: ReadingRule = {
  codes: {
    checks_softened: {
      meaning:
        "A check is gone, cannot fail, covers less or asks for less: a CI step, a threshold, a lint rule or a type check.",
      remedy: "Put the check back as it was, and fix what it reports.",
    },
  },
  inspect: async (change) =>
    [...(await softenedSteps(change)), ...softenedSettings(change.files), ...addedSuppressions(change.files)].map(
      (found) => ({ code: "checks_softened", severity: "warning", ...found }),
    ),
};
