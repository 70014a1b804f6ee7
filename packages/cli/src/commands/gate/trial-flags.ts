import type { TrialOptions } from "@counterfoil/check";
import { positiveNumber } from "../../frame/arguments.js";
import type { Flags, FlagValues } from "../../frame/command.js";
import { CONFINE_FLAGS, confineOptions } from "../confine-flags.js";
import { patternsOf } from "../shared-flags.js";

export const TRIAL_FLAGS = {
  strict: { help: "Fail on the warnings that would give REVIEW" },
  accept: {
    value: "CODE[:PATTERN]",
    repeats: true,
    help: "Accept the findings of one code, for matching tests or paths, on the record",
  },
  mutate: {
    value: "SECONDS",
    help: "Plant faults for this long, to find weakened and hollow tests; --strict implies it",
  },
  fresh: { help: "Use no cached test results" },
  tests: { value: "PATTERNS", repeats: true, help: "The tests and their data (default: the usual names and folders)" },
  junit: { value: "PATTERNS", repeats: true, help: "The JUnit XML that the test command writes" },
  setup: { value: "COMMAND", help: "A shell line that prepares the workspace before each run" },
  timeout: { value: "SECONDS", help: "Stop a test run that takes longer (default: 1800)" },
  "allow-test": { value: "PATTERN", repeats: true, help: "Waive a test, on the record; * stands for any text" },
  "require-fix": { help: "Fail unless a test is red without the change and green with it" },
  "frozen-tests": { help: "Fail if an original test fails, or the runner's configuration changes" },
  ...CONFINE_FLAGS,
} as const satisfies Flags;

export function trialOptions(flags: FlagValues<typeof TRIAL_FLAGS>): TrialOptions {
  return {
    ...confineOptions(flags),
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
