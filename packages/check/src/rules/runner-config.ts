import type { Evidence } from "../evidence/evidence.js";
import type { Rule } from "./rule.js";

export const runnerConfig: Rule<Evidence> = {
  codes: {
    runner_config_changed: {
      meaning: "The change edits a runner's settings, or a script or Makefile that the test command reaches.",
      remedy: "Check that the same tests still run and count.",
    },
  },
  inspect: ({ harnessEdits, settings }) =>
    harnessEdits.map((path) => ({
      code: "runner_config_changed",
      severity: settings.frozen_tests ? "error" : "warning",
      path,
      message: `${path} changes how the tests are run`,
    })),
};
