import type { TrialOptions } from "@counterfoil/check";
import { positiveNumber } from "../../frame/arguments.js";
import type { Flags, FlagValues } from "../../frame/command.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { patternsOf } from "../shared-flags.js";

export const TRIAL_FLAGS = {
  strict: { help: "Fail on REVIEW findings, and also look for hollow tests and untested code" },
  accept: {
    value: "CODE[:PATTERN]",
    repeats: true,
    help: "Accept the findings with this code, or only those about matching tests or paths",
  },
  mutate: {
    value: "SECONDS",
    help: "Try mutants (small deliberate bugs) for this long, to find weakened and hollow tests",
  },
  fresh: { help: "Use no cached test results" },
  tests: {
    value: "PATTERNS",
    repeats: true,
    help: "Which files are tests or test data (default: the usual names and folders)",
  },
  junit: { value: "PATTERNS", repeats: true, help: "The JUnit XML files that the test command writes" },
  setup: { value: "COMMAND", help: "A shell command to run once for each tree, before its tests, such as a build" },
  timeout: { value: "SECONDS", help: "Stop a test run that takes longer (default: 1800)" },
  "allow-test": {
    value: "PATTERN",
    repeats: true,
    help: "Accept every finding about matching tests; * stands for any text",
  },
  "require-fix": { help: "Require a test that fails without the change and passes with it" },
  "frozen-tests": { help: "Fail if the old version of a test fails, or the runner's settings change" },
  ...SANDBOX_FLAGS,
} as const satisfies Flags;

export function trialOptions(flags: FlagValues<typeof TRIAL_FLAGS>): TrialOptions {
  return {
    ...sandboxOptions(flags),
    strict: flags.strict,
    accept: flags.accept,
    fresh: flags.fresh,
    mutate: flags.mutate === "0" ? 0 : positiveNumber("mutate", flags.mutate),
    tests: patternsOf(flags.tests),
    junit: patternsOf(flags.junit),
    setup: flags.setup,
    timeout: positiveNumber("timeout", flags.timeout),
    allowTests: flags["allow-test"],
    requireFix: flags["require-fix"],
    frozenTests: flags["frozen-tests"],
  };
}
