import { UsageError } from "@counterfoil/core";
import type { ConfineOptions } from "@counterfoil/exec";
import type { CheckReceipt, Config } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { createMatcher } from "@counterfoil/scope";
import { DEFAULT_TEST_PATTERNS, DEFAULT_TIMEOUT_SECONDS } from "@counterfoil/trial";

/** How tests are run and judged. The first four fall back on the base's `counterfoil.json`. */
export interface TrialOptions extends ConfineOptions {
  /** Patterns for tests and their data, in place of the usual ones. */
  tests?: readonly string[];
  /** Patterns for the JUnit XML that the command writes. */
  junit?: readonly string[];
  /** A shell line that prepares the workspace before each run. */
  setup?: string;
  /** Seconds for each run. Default: 1800. */
  timeout?: number;
  /** Tests to waive, by id or by whole parts of it. `*` stands for any text. */
  allowTests?: readonly string[];
  requireFix?: boolean;
  /** Makes errors of a failing original test and of an edit to the runner's configuration. */
  frozenTests?: boolean;
}

export type TrialSettings = CheckReceipt["settings"];
export type Role = CheckReceipt["runs"][number]["roles"][number];

export function settleTrial(options: TrialOptions, config: Config): TrialSettings {
  const tests = [...(options.tests ?? config.tests ?? DEFAULT_TEST_PATTERNS)];
  createMatcher(tests);
  const waivers = (options.allowTests ?? []).map((pattern) => pattern.trim());
  if (waivers.includes("")) throw new UsageError("invalid_pattern", "a pattern for the tests to waive is empty");
  return {
    tests,
    junit: [...(options.junit ?? config.junit ?? [])],
    setup: options.setup ?? config.setup ?? null,
    timeout: options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    allow_test: waivers,
    require_fix: options.requireFix ?? false,
    frozen_tests: options.frozenTests ?? false,
  };
}

export function redactSettings(settings: TrialSettings, { text }: Redactor): TrialSettings {
  return { ...settings, setup: settings.setup && text(settings.setup), allow_test: settings.allow_test.map(text) };
}
